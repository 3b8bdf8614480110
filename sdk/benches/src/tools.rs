//! The programs and data that some rows need and the checkout lacks.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fmt};

use anyhow::{Context, Result, ensure};

/// Names the folder that `.ci/install-tools` fills.
const TOOLS: &str = "INTEROP_TOOLS";
/// The recent node comes before the oldest that we support, because incur needs 22.
const PROGRAM_FOLDERS: [&str; 4] =
    ["npm/node_modules/.bin", "venv/bin", "recent-node/bin", "conda/bin"];

/// Why a row cannot run here. Unlike a failure, it says nothing against the subject.
#[derive(Debug)]
pub struct Missing(String);

impl fmt::Display for Missing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub fn program(name: &str) -> Result<PathBuf> {
    let path = search_path()?;
    let found = env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file());
    found.context(Missing(format!("{name} is neither on PATH nor in ${TOOLS}")))
}

pub fn data(path: &str) -> Result<PathBuf> {
    let found = tools().map(|tools| tools.join(path)).filter(|file| file.is_file());
    found.context(Missing(format!("${TOOLS}/{path} is missing")))
}

/// The installed tools come first, because their versions are pinned.
pub fn search_path() -> Result<OsString> {
    let installed = tools().into_iter().flat_map(|tools| PROGRAM_FOLDERS.map(|it| tools.join(it)));
    let inherited = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(installed.chain(env::split_paths(&inherited)))?)
}

/// Runs a step that is not timed, and returns its stdout.
pub fn succeed(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot start {program}"))?;
    ensure!(
        output.status.success(),
        "{program} ended with {}: {}",
        output.status,
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim()
    );
    Ok(output.stdout)
}

/// Absolute, because subjects run in other folders.
fn tools() -> Option<PathBuf> {
    std::path::absolute(env::var_os(TOOLS)?).ok()
}
