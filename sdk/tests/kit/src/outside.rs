//! The programs and data that `.ci/run` provides. A test that lacks them fails; it never skips.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The folder that a variable such as `OPENAPI_DIR` names.
pub fn data(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("{variable} is not set; run this through .ci/run"))
        .into()
}

/// The folder that `.ci/install-tools` fills.
pub fn tools() -> PathBuf {
    data("INTEROP_TOOLS")
}

/// The path of an installed program, such as `tsc`, `mypy` or `gitea`.
pub fn tool(name: &str) -> PathBuf {
    let folders = ["npm/node_modules/.bin", "venv/bin", "conda/bin"];
    let mut candidates = folders.iter().map(|folder| tools().join(folder).join(name));
    candidates.find(|path| path.exists()).unwrap_or_else(|| panic!("{name} is not installed"))
}

/// Copies a program so that the copy can be run at once.
///
/// Unix refuses to run a file that is open for writing. A child that another test starts during
/// the copy would inherit the open file, so there the copy is made by a process of its own.
#[track_caller]
pub fn copy_program(from: &Path, to: &Path) {
    if cfg!(unix) {
        succeed(Command::new("cp").arg(from).arg(to));
    } else {
        std::fs::copy(from, to).expect("a copy of the program");
    }
}

/// Runs `command` and returns its stdout. Panics with all its output if it fails.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().expect("a program that starts");
    let (stdout, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{:?} failed:\n{stdout}\n{stderr}", command.get_program());
    stdout.into_owned()
}
