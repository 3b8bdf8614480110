//! Pure functions from a manifest to files. The same manifest always gives the same bytes.

pub mod clictl;
mod markdown;
mod sdk;
pub mod skill;
mod treg;

use std::borrow::Cow;

use askama::Template;
use serde::Serialize;

pub use markdown::markdown;
pub use sdk::{
    Binaries, Platform, python, python_with_binaries, typescript, typescript_with_binaries,
};
pub use treg::treg;

use crate::Error;
use crate::manifest::Manifest;

/// A file that is not on disk yet.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Where it goes, relative to the output folder, with `/` between names.
    pub path: String,
    /// What it holds.
    pub content: Cow<'static, [u8]>,
    /// Whether it is a script or a program that can be run.
    pub executable: bool,
}

impl File {
    /// A file of text.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), content: text.into().into_bytes().into(), executable: false }
    }

    /// Its content as text.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.content)
    }

    /// A file with the output of `template`. Public only for `templates!`.
    #[doc(hidden)]
    pub fn render(path: impl Into<String>, template: &impl Template) -> Result<Self, Error> {
        Ok(Self::new(path, tidy(&template.render()?)))
    }

    fn json(path: &str, value: &impl Serialize) -> Result<Self, Error> {
        let text =
            serde_json::to_string_pretty(value).map_err(|cause| Error::new(cause.to_string()))?;
        Ok(Self::new(path, text + "\n"))
    }
}

/// A template's output with one final newline, and none of the `\r` that a checkout on Windows adds.
fn tidy(rendered: &str) -> String {
    format!("{}\n", rendered.replace("\r\n", "\n").trim_end())
}

/// The manifest itself, as `manifest.json`.
pub fn manifest(manifest: &Manifest) -> Result<Vec<File>, Error> {
    Ok(vec![File::json("manifest.json", manifest)?])
}

/// `text` as a string literal that JSON, YAML, TOML, TypeScript and Python all read alike.
pub(crate) fn literal(text: &str) -> String {
    let is_unprintable = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    let json = serde_json::Value::from(text).to_string();
    if !json.contains(is_unprintable) {
        return json;
    }
    json.chars()
        .map(|c| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() })
        .collect()
}
