//! Works out how the running binary was installed, and so how it is upgraded.
//!
//! A package that came from a file gets no command that asks a registry. Its author may never have
//! published there, and then the name is anyone's to take.

mod cargo;
mod installer;
mod node;
mod python;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::base::{files, quote};
use crate::host::Host;
use crate::manifest::Manifest;

/// The running binary.
struct Binary<'a> {
    /// With no links in it.
    path: PathBuf,
    cli: &'a Manifest,
    /// The name in `Cargo.toml`.
    package: &'a str,
    host: &'a Host,
}

/// The notice's second line. A command ends it, so that it can be copied.
pub(super) fn advice(cli: &Manifest, package: &str, host: &Host) -> Option<String> {
    let path = std::env::current_exe().and_then(dunce::canonicalize).ok();
    let binary = path.filter(|_| host.is_process).map(|path| Binary { path, cli, package, host });
    if let Some(command) = binary.as_ref().and_then(command) {
        return Some(format!("To upgrade, run: {command}"));
    }
    let releases = |repository| format!("https://github.com/{repository}/releases/latest");
    let place = cli.packages.github_repository().map(releases);
    let place = place.or_else(|| cli.install.clone()).or_else(|| cli.packages.repository.clone());
    Some(format!("To upgrade: {}", place?))
}

fn command(binary: &Binary<'_>) -> Option<String> {
    homebrew(binary)
        .or_else(|| node::command(binary))
        .or_else(|| python::command(binary))
        .or_else(|| installer::command(binary))
        .or_else(|| cargo::command(binary))
}

/// A formula's files are in `Cellar/FORMULA/VERSION`. Those of Node and Python may hold packages
/// that Homebrew knows nothing of.
fn homebrew(binary: &Binary<'_>) -> Option<String> {
    let keg = binary.path.ancestors().find(|keg| keg.ancestors().nth(2).is_some_and(is_cellar))?;
    let formula = name_of(keg.parent()?);
    let is_runtime = matches!(formula.split('@').next(), Some("node" | "python"));
    (!is_runtime).then(|| format!("brew upgrade {}", quote(formula)))
}

fn is_cellar(folder: &Path) -> bool {
    name_of(folder) == "Cellar"
}

impl Binary<'_> {
    fn file_name(&self) -> &str {
        name_of(&self.path)
    }

    /// The folder that holds its `bin` or `Scripts`.
    fn prefix(&self) -> Option<&Path> {
        self.path.parent()?.parent()
    }

    /// The folder that the variable `name` names.
    fn folder_in(&self, name: &str) -> Option<PathBuf> {
        self.host.exported(name).map(PathBuf::from)
    }
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Whether `path` leads to `real`, which has no links in it.
fn leads_to(path: &Path, real: &Path) -> bool {
    dunce::canonicalize(path).is_ok_and(|path| path == real)
}

fn read_text(path: &Path) -> Option<String> {
    files::read(path).ok()?
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_str(&read_text(path)?).ok()
}

fn shell_word(path: &Path) -> String {
    quote(&path.to_string_lossy())
}
