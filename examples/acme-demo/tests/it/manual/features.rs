//! Each crate's front page lists the Cargo features that it has.

use std::fs::read_to_string;

use agent_cli_testkit::manual::root;
use toml_edit::DocumentMut;

/// The first two cells of the row that each feature should have.
fn declared(manifest: &str) -> Vec<String> {
    let manifest: DocumentMut = read_to_string(root().join(manifest)).unwrap().parse().unwrap();
    let mut features = manifest["features"].as_table().unwrap().clone();
    let defaults = features.remove("default").and_then(|it| it.as_array().cloned());
    let defaults = defaults.unwrap_or_default();
    features.sort_values();
    let rows = features.iter().map(|(name, _)| {
        let is_default = defaults.iter().any(|it| it.as_str() == Some(name));
        format!(" `{name}` | {} ", if is_default { "yes" } else { "no" })
    });
    rows.collect()
}

fn documented(page: &str) -> Vec<String> {
    let page = read_to_string(root().join(page)).unwrap();
    let (_, table) = page.split_once("| Feature | Default | Adds |").unwrap();
    // Past the rest of the header's line, and the rule below it.
    let rows = table.lines().skip(2).take_while(|line| line.ends_with('|'));
    rows.map(|row| row.split('|').skip(1).take(2).collect::<Vec<_>>().join("|")).collect()
}

#[test]
fn the_tables_of_features_are_true() {
    assert_eq!(documented("sdk/src/lib.md"), declared("sdk/Cargo.toml"));
    assert_eq!(documented("codegen/src/lib.rs"), declared("codegen/Cargo.toml"));
}
