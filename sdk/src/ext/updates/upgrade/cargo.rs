//! A binary from `cargo install`, which keeps a list beside its `bin` folder.

use std::collections::BTreeMap;

use serde::Deserialize;
use url::Url;

use super::{Binary, read_json};
use crate::base::quote;

#[derive(Deserialize)]
struct Installs {
    /// By `NAME VERSION (SOURCE)`.
    installs: BTreeMap<String, Install>,
}

#[derive(Deserialize)]
struct Install {
    bins: Vec<String>,
}

pub(super) fn command(binary: &Binary<'_>) -> Option<String> {
    let Installs { installs } = read_json(&binary.prefix()?.join(".crates2.json"))?;
    let has_it = |install: &Install| install.bins.iter().any(|name| name == binary.file_name());
    let (id, _) = installs.iter().find(|(_, install)| has_it(install))?;
    let (package, rest) = id.split_once(' ')?;
    // With another version, something else has since replaced the file.
    let source = rest.strip_prefix(&binary.cli.version)?.strip_prefix(" (")?.strip_suffix(')')?;
    Some(format!("cargo install --locked {}{}", source_flags(source)?, quote(package)))
}

/// Each with a space after it. `None` for a local path, which has no newer release to give.
fn source_flags(source: &str) -> Option<String> {
    let (kind, address) = source.split_once('+')?;
    let mut url = Url::parse(address).ok()?;
    let branch = url.query_pairs().find(|(key, _)| key == "branch");
    let branch = branch.map(|(_, name)| format!("--branch {} ", quote(&name))).unwrap_or_default();
    // A tag or a commit would give the same release again.
    url.set_query(None);
    url.set_fragment(None);
    if url.scheme().starts_with("http") {
        // Either may be a token.
        url.set_username("").and(url.set_password(None)).ok()?;
    }
    match kind {
        "git" => Some(format!("--git {} {branch}", quote(url.as_str()))),
        "registry" if url.path() == "/rust-lang/crates.io-index" => Some(String::new()),
        "registry" => Some(format!("--index {} ", quote(url.as_str()))),
        "sparse" => Some(format!("--index {} ", quote(&format!("sparse+{url}")))),
        _ => None,
    }
}
