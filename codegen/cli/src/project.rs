//! The files of a project that the tool reads and writes.

use std::path::{Path, PathBuf};

use agent_cli_codegen::import::Settings;
use agent_cli_sdk::prelude::*;

pub const SETTINGS: &str = "agent-cli.toml";
pub const CATALOG: &str = "src/api.catalog";
pub const COMMANDS: &str = "src/commands/mod.rs";

/// The newest settings format that this release reads.
const SETTINGS_FORMAT: u32 = 1;

/// The nearest folder, from `start` upwards, that has import settings.
pub fn find(start: &Path) -> Result<PathBuf> {
    // Resolved, or a mistyped path or one with `..` would lead up into another project.
    let start = start.join(".").canonicalize().map_err(|cause| {
        let message = format!("Cannot open {}: {cause}", start.display());
        Error::validation("invalid_argument", message).param("--dir")
    })?;
    match start.ancestors().find(|folder| folder.join(SETTINGS).is_file()) {
        Some(folder) => Ok(folder.to_owned()),
        None => {
            Err(Error::config("missing_config", format!("There is no {SETTINGS} here or above"))
                .hint("Start a project with `cargo agent-cli new NAME --from DOC`"))
        }
    }
}

pub fn parse_settings(text: &str, path: &Path) -> Result<Settings> {
    let invalid = |cause: &dyn std::fmt::Display| {
        Error::config("invalid_config", format!("Cannot use {}: {cause}", path.display()))
    };
    let document: toml_edit::DocumentMut = text.parse().map_err(|cause| invalid(&cause))?;
    // The format is checked first, since a later format's keys would be reported as mistakes.
    if let Some(format) = document
        .get("format")
        .and_then(|it| it.as_integer())
        .filter(|it| *it > SETTINGS_FORMAT.into())
    {
        return Err(invalid(&format!("format {format} needs a newer cargo-agent-cli")));
    }
    toml_edit::de::from_str(text).map_err(|cause| invalid(&cause))
}

pub fn read(cx: &Context, path: &Path) -> Result<String> {
    cx.read_text(&path.to_string_lossy())
}
