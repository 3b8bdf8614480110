//! Runs the strict checkers of each language on a generated SDK.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::{succeed, tool, tools};

/// Writes rendered files, as pairs of a relative path and its content, into `folder`.
pub fn write(folder: &Path, files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) {
    for (path, content) in files {
        let path = folder.join(path);
        std::fs::create_dir_all(path.parent().expect("a file's folder")).expect("a new folder");
        std::fs::write(path, content).expect("a new file");
    }
}

/// Panics unless the package in `folder` passes `tsc --strict` and oxlint. It is built into `dist`.
#[track_caller]
pub fn typescript(folder: &Path) {
    succeed(&mut tsc(folder));
    succeed(program("oxlint", folder).args(["--deny-warnings", "src"]));
}

/// Panics unless the package in `folder` passes ruff and `mypy --strict`.
#[track_caller]
pub fn python(folder: &Path) {
    succeed(program("ruff", folder).args(["check", "--no-cache", "--output-format=concise"]));
    succeed(mypy(folder).arg("src"));
}

/// `tsc --strict`, with Node's types at hand.
pub fn tsc(folder: &Path) -> Command {
    let mut tsc = program("tsc", folder);
    tsc.args(["--strict", "--typeRoots"]).arg(tools().join("npm/node_modules/@types"));
    tsc
}

/// `mypy --strict`, for the oldest supported Python.
pub fn mypy(folder: &Path) -> Command {
    let mut mypy = program("mypy", folder);
    mypy.args(["--strict", "--python-version=3.10"]);
    mypy
}

/// An installed program that works in `folder`, and takes that for its home.
pub fn program(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(tool(name));
    command.current_dir(folder).env_clear().env("HOME", folder).env("PATH", path());
    command
}

/// A `PATH` on which Node 20 and Python 3.10 come first.
pub fn path() -> OsString {
    let usual = std::env::var_os("PATH").unwrap_or_default();
    let folders = [tools().join("conda/bin")].into_iter().chain(std::env::split_paths(&usual));
    std::env::join_paths(folders).expect("folders that fit in PATH")
}
