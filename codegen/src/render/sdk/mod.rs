//! The SDKs. They run the binary, so its handlers, plugins, login and write policy all apply.

mod client;
mod model;
mod python;
mod typescript;

pub use python::python;
pub use typescript::typescript;

use crate::manifest::Manifest;

/// The numbers of the CLI's version, which npm and pip both accept.
fn package_version(manifest: &Manifest) -> String {
    let mut numbers =
        manifest.version.split(['.', '-', '+']).map_while(|part| part.parse::<u32>().ok());
    [(); 3].map(|()| numbers.next().unwrap_or(0).to_string()).join(".")
}

/// Lines for a comment, with nothing in them that a compiler or a linter would take for more.
fn doc_lines(docs: &str) -> Vec<String> {
    let is_invisible = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let visible = |c| if is_invisible(c) || char::is_whitespace(c) { ' ' } else { c };
    let line = |line: &str| line.chars().map(visible).collect::<String>().trim_end().to_owned();
    docs.trim().lines().map(line).collect()
}
