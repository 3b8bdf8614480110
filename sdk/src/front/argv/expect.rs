//! `--expect-cli`, by which a generated SDK makes sure of its binary before anything runs.

use agent_cli_codegen::text::{release_series, version_numbers};

use crate::base::{Error, Result};
use crate::manifest::Manifest;

/// `expected` is `name@version`. A later release fits unless semantic versioning says it breaks.
pub(super) fn check(about: &Manifest, expected: &str) -> Result<()> {
    let (name, version) = expected.rsplit_once('@').unwrap_or((expected, ""));
    let (ours, wanted) = (version_numbers(&about.version), version_numbers(version));
    if name == about.name && ours >= wanted && ours.starts_with(release_series(&wanted)) {
        return Ok(());
    }
    let message = format!(
        "The caller expects {name} {version}, but this binary is {} {}",
        about.name, about.version
    );
    Err(Error::config("out_of_date", message)
        .hint("Install that release, or generate the SDK again from this one"))
}
