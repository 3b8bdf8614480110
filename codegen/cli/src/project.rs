//! The files of a project that the tool reads and writes.

use std::path::{Path, PathBuf};

use agent_cli_codegen::import::Settings;
use agent_cli_sdk::prelude::*;

pub const SETTINGS: &str = "agent-cli.toml";
pub const CATALOG: &str = "src/api.catalog";
pub const COMMANDS: &str = "src/commands/mod.rs";

/// Paths within a project, each with its text.
pub type Files = Vec<(String, String)>;

/// The nearest folder, from `start` upwards, that has import settings.
pub fn find(start: &Path) -> Result<PathBuf> {
    // Resolved, or a mistyped path or one with `..` would lead up into another project.
    let start = resolve(start)?;
    match start.ancestors().find(|folder| folder.join(SETTINGS).is_file()) {
        Some(folder) => Ok(folder.to_owned()),
        None => {
            Err(Error::config("missing_config", format!("There is no {SETTINGS} here or above"))
                .hint("Start a project with `cargo agent-cli new NAME --from DOC`"))
        }
    }
}

/// The real path of the folder that `--dir` names.
pub fn resolve(folder: &Path) -> Result<PathBuf> {
    dunce::canonicalize(folder.join(".")).map_err(|cause| {
        let message = format!("Cannot open {}: {cause}", folder.display());
        Error::validation("invalid_argument", message).param("--dir")
    })
}

pub fn parse_settings(text: &str, path: &Path) -> Result<Settings> {
    text.parse().map_err(|cause| {
        Error::config("invalid_config", format!("Cannot use {}: {cause}", path.display()))
    })
}

pub fn read(cx: &Context, path: &Path) -> Result<String> {
    cx.read_text(&path.to_string_lossy())
}
