//! What the author says of the packages that the SDKs are published as.

use serde::{Deserialize, Serialize};

use super::{Manifest, is_default};
use crate::text::kebab;

/// The names and origin of the SDKs' packages. Whatever is not set is left out, or follows the
/// CLI's name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Packages {
    /// The name on npm, with its scope if it has one.
    #[serde(skip_serializing_if = "is_default")]
    pub npm: Option<String>,
    /// The name on PyPI. The module has `_` for each `-` and `.` in it.
    #[serde(skip_serializing_if = "is_default")]
    pub python: Option<String>,
    /// An SPDX expression.
    #[serde(skip_serializing_if = "is_default")]
    pub license: Option<String>,
    /// The URL of the source.
    #[serde(skip_serializing_if = "is_default")]
    pub repository: Option<String>,
}

impl Manifest {
    /// The name of the TypeScript SDK's package.
    pub fn npm_package(&self) -> String {
        self.packages.npm.clone().unwrap_or_else(|| self.usual_package())
    }

    /// The name of the Python SDK's package.
    pub fn python_package(&self) -> String {
        self.packages.python.clone().unwrap_or_else(|| self.usual_package())
    }

    fn usual_package(&self) -> String {
        format!("{}-sdk", kebab(&self.name))
    }
}

impl Packages {
    /// The repository as `OWNER/NAME`, if it is on GitHub.
    pub fn github_repository(&self) -> Option<String> {
        let url = self.repository.as_deref()?;
        let mut steps = url.strip_prefix("https://github.com/")?.split(['/', '#', '?']);
        let owner = steps.next()?;
        let name = steps.next()?.trim_end_matches(".git");
        (!owner.is_empty() && !name.is_empty()).then(|| format!("{owner}/{name}"))
    }

    /// Refuses a name that its installer would, with a sentence that says why.
    pub fn check(&self) -> Result<(), String> {
        if let Some(name) = self.npm.as_deref().filter(|name| !is_npm_name(name)) {
            return Err(format!("`{name}` is no name for npm, such as `acme` or `@acme/sdk`"));
        }
        if let Some(name) = self.python.as_deref().filter(|name| !is_word(name)) {
            return Err(format!("`{name}` is no name for a Python package, such as `acme-client`"));
        }
        Ok(())
    }
}

fn is_npm_name(name: &str) -> bool {
    let is_valid = match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, name)) => is_word(scope) && is_word(name),
        None => is_word(name),
    };
    is_valid && !name.contains(char::is_uppercase)
}

/// Letters and digits, with `-`, `_` and `.` between them.
fn is_word(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    name.starts_with(is_plain)
        && name.ends_with(is_plain)
        && name.chars().all(|c| is_plain(c) || "-_.".contains(c))
}
