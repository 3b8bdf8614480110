//! The SDKs. They run the binary, so its handlers, plugins, login and write policy all apply.

mod binary;
mod client;
mod counts;
mod model;
mod python;
mod types;
mod typescript;

use std::collections::HashSet;

pub use binary::{Binaries, Platform};
pub use python::{python, python_with_binaries};
pub use typescript::{typescript, typescript_with_binaries};

use crate::manifest::Manifest;
use crate::text::{is_bidi_control, version_numbers};

/// The numbers of the CLI's version, which npm and pip both accept.
fn package_version(manifest: &Manifest) -> String {
    let mut numbers = version_numbers(&manifest.version);
    numbers.resize(3, 0);
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(".")
}

/// `docs`, and then the advice on something deprecated, after the language's `mark` for that.
fn with_deprecation(docs: &str, mark: &str, advice: Option<&str>) -> String {
    advice.map_or_else(|| docs.to_owned(), |advice| format!("{docs}\n\n{mark} {advice}"))
}

/// A union in either language. Types that differ may be spelled alike, and each spelling is kept once.
fn either(spellings: impl Iterator<Item = String>) -> String {
    let mut seen = HashSet::new();
    spellings.filter(|it| seen.insert(it.clone())).collect::<Vec<_>>().join(" | ")
}

/// Lines for a comment, without the invisible characters that compilers and linters refuse.
fn doc_lines(docs: &str) -> Vec<String> {
    let is_invisible = |c: char| {
        c.is_control()
            || is_bidi_control(c)
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}' | '\u{2029}' | '\u{feff}')
    };
    let visible = |c| if is_invisible(c) || char::is_whitespace(c) { ' ' } else { c };
    let line = |line: &str| line.chars().map(visible).collect::<String>().trim_end().to_owned();
    docs.trim().lines().map(line).collect()
}
