//! Each layer of `src` imports only from earlier ones.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

const LAYERS: &[&str] = &[
    "base",
    "host",
    "transport",
    "client",
    "call",
    "engine",
    "present",
    "front",
    "ext",
    "cli",
    "testing",
];
/// What the crate's root has from other crates. Its other names would hide their layer.
const FROM_OTHER_CRATES: &[&str] = &["manifest", "schema", "command", "commands", "model"];

/// What a file at `path`, under `src`, takes from the crate's root and may not.
fn forbidden(path: &Path, source: &str) -> Vec<String> {
    let mut modules: Vec<_> =
        path.with_extension("").iter().map(|it| it.display().to_string()).collect();
    modules.retain(|name| name != "mod");
    let own = LAYERS.iter().position(|layer| *layer == modules[0]).expect("a file in a layer");
    let mut names = Vec::new();
    root_names(source.parse().unwrap(), modules.len(), &mut names);
    // Extensions may also use the public API, as an author's plugin would.
    let is_public_api = |name: &str| name == "agent_cli_sdk" && LAYERS[..=own].contains(&"ext");
    let is_below = |name: &str| LAYERS[..=own].contains(&name) || FROM_OTHER_CRATES.contains(&name);
    names.retain(|name| !is_below(name) && !is_public_api(name));
    names
}

/// Collects the name after each `crate::`, and after each chain of `super::` that reaches the root
/// from `depth` modules below it.
fn root_names(tokens: TokenStream, depth: usize, names: &mut Vec<String>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|it| it.to_string() == text);
    for (at, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_module = at >= 2 && is(at - 2, "mod");
            root_names(group.stream(), depth + usize::from(is_module), names);
            continue;
        }
        let supers =
            (0..).take_while(|n| is(at + 3 * n, "super") && is(at + 3 * n + 1, ":")).count();
        // A macro's `$crate` is resolved where the macro is used.
        let is_in_macro = at >= 1 && is(at - 1, "$");
        if is(at, "crate") && is(at + 1, ":") && !is_in_macro {
            names.extend(first_segments(&tokens[at + 3]));
        } else if supers == depth {
            names.extend(first_segments(&tokens[at + 3 * supers]));
        } else if is(at, "agent_cli_sdk") {
            names.push(token.to_string());
        }
    }
}

/// `a` of `a`, or `a` and `c` of `{a::b, c}`.
fn first_segments(token: &TokenTree) -> Vec<String> {
    let TokenTree::Group(list) = token else { return vec![token.to_string()] };
    let tokens: Vec<_> = list.stream().into_iter().collect();
    let items = tokens.split(|it| it.to_string() == ",");
    items.filter_map(<[_]>::first).flat_map(first_segments).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

#[test]
fn no_layer_imports_from_a_later_one() {
    let files = rust_files(Path::new("src"));
    assert!(files.len() > 100);
    let mut upward = Vec::new();
    for file in files.iter().filter(|file| !file.ends_with("src/lib.rs")) {
        let names =
            forbidden(file.strip_prefix("src").unwrap(), &fs::read_to_string(file).unwrap());
        upward.extend(names.iter().map(|name| format!("{} uses crate::{name}", file.display())));
    }
    assert!(upward.is_empty(), "see docs/architecture.md:\n{}", upward.join("\n"));
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    for (source, expected) in [
        ("use crate::call::Context;", "call"),
        ("use crate::{base::Error, present::{View, Format}};", "present"),
        ("fn f() { crate::engine::run() }", "engine"),
        ("use super::super::front::argv;", "front"),
        ("mod tests { use super::super::super::ext; }", "ext"),
        ("use crate::Context;", "Context"),
        ("use crate::*;", "*"),
        ("use agent_cli_sdk::Context;", "agent_cli_sdk"),
    ] {
        assert_eq!(forbidden(Path::new("client/retry.rs"), source), [expected], "{source}");
    }
    let downward = "use crate::{base::Error, manifest::Route}; use super::Plan; // crate::call";
    assert!(forbidden(Path::new("client/retry.rs"), downward).is_empty());
}
