//! What a later import keeps.

use agent_cli_codegen::Catalog;
use agent_cli_codegen::import::{Import, Importer, Settings};
use agent_cli_codegen::manifest::Manifest;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::document;
use crate::support::{cli, harness, import, import_with, names, openapi, preview, warnings};

fn reimport(previous: &Manifest, document: &str, settings: &str) -> Import {
    let settings: Settings = settings.parse().unwrap();
    let stored = Catalog::from(previous).manifest().unwrap();
    Importer::new("shop", &settings).previous(&stored).import(document).unwrap()
}

fn orders() -> String {
    document(&["GET /orders", "GET /orders/{id}/items", "GET /users"])
}

#[test]
fn a_rename_applies_once_and_ends_with_its_line() {
    let cases = [
        (
            "orders = 'orders legacy'",
            ["orders legacy list", "orders legacy list-items", "users list"],
        ),
        ("'orders list-*' = 'orders * list'", ["orders items list", "orders list", "users list"]),
        ("orders = 'users'\nusers = 'orders'", ["orders list", "users list", "users list-items"]),
        ("users = 'people'\n'people list' = 'who'", ["orders list", "orders list-items", "who"]),
    ];
    for (lines, expected) in cases {
        let settings = format!("[rename]\n{lines}");
        let first = import_with(&orders(), &settings);
        assert_eq!(names(&first), expected);
        assert_eq!(reimport(&first.manifest, &orders(), &settings).manifest, first.manifest);
        assert_eq!(reimport(&first.manifest, &orders(), "").manifest, import(&orders()).manifest);

        // 0.1.0 kept no record of its renames.
        let mut old = first.manifest.clone();
        old.commands.iter_mut().for_each(|command| command.renamed_from = None);
        assert_eq!(names(&reimport(&old, &orders(), &settings)), expected);
    }
}

#[test]
fn a_star_that_stands_for_nothing_is_an_error() {
    let settings: Settings = "rename = {orders = 'shop *'}".parse().unwrap();
    let error = Importer::new("shop", &settings).import(&orders()).unwrap_err();
    assert!(error.to_string().contains("stands for nothing"), "{error}");
}

#[test]
fn arguments_keep_their_names_and_flags() {
    let with = |key: &str, more: &str| {
        openapi(&format!(
            "  /peers/{{{key}}}: {{get: {{parameters: [{more}{{name: peerURLs, in: header}}]}}}}"
        ))
    };
    let mut old = import(&with("id", "")).manifest;
    old.commands[0].params[1].flag = "peer-ur-ls".to_owned();
    let new = reimport(&old, &with("peer", "{name: peerURLs, in: query}, "), "");
    let request = preview(&harness(&new), r#"peers get --input '{"id":"7"}' --peer-ur-ls a"#);
    assert_eq!(request["url"], "https://api.test/peers/7");
    assert_eq!(request["headers"]["peerurls"], "a");
}

#[test]
fn an_operation_that_becomes_internal_stays() {
    let old = import(&openapi("  /orders: {get: {}}")).manifest;
    let document = openapi("  /orders: {get: {x-internal: true}}");
    let new = reimport(&old, &document, "");
    assert_eq!(names(&new), ["orders list"]);
    assert_eq!(
        warnings(&new),
        ["GET /orders: kept despite `x-internal`, since the last import had it"]
    );
    assert_eq!(names(&reimport(&old, &document, &new.warnings[0].settings)), [""; 0]);
}

#[test]
fn an_operation_that_was_excluded_by_an_old_name_stays_out() {
    let old = import(&document(&["GET /orders"])).manifest;
    let all = document(&["GET /orders", "DELETE /orders/{id} orders_destroy"]);
    let new = reimport(&old, &all, "exclude = ['orders destroy']");
    assert_eq!(names(&new), ["orders list"]);
    let fix = r#"exclude = ["DELETE /orders/{id}"]"#;
    assert!(new.warnings.iter().any(|warning| warning.settings.ends_with(fix)));
}

/// Few words, so that names collide and patterns match. An ID of `X` is internal.
fn documents() -> impl Strategy<Value = String> {
    let endpoints = "(GET|POST|DELETE) (/(a|bs|cs|\\{x\\})){1,3}";
    prop::collection::btree_map(endpoints, "( (getA|listBs|bs_list|X)( (a|bs|a\\.bs))?)?", 1..9)
        .prop_map(|operations| {
            let lines: Vec<_> = operations.iter().map(|(a, b)| format!("{a}{b}")).collect();
            document(&lines.iter().map(String::as_str).collect::<Vec<_>>())
                .replace(r#""operationId":"X""#, r#""x-internal":true"#)
        })
}

fn settings() -> impl Strategy<Value = String> {
    let patterns = "a|bs|cs|bs list|a get|bs \\*|\\* get|getA|GET /a\\*";
    let renames = prop::collection::btree_map(patterns, "a|bs|bs old|bs list|cs \\*", 0..3);
    (renames, prop::collection::vec(patterns, 0..2)).prop_map(|(renames, exclude)| {
        let line = |(from, to): (&String, &String)| {
            let to = if from.contains('*') { to.clone() } else { to.replace('*', "x") };
            format!("{from:?} = {to:?}\n")
        };
        format!("exclude = {exclude:?}\n[rename]\n{}", renames.iter().map(line).collect::<String>())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 512, ..ProptestConfig::default() })]

    #[test]
    fn importing_twice_changes_nothing(old in documents(), new in documents(), settings in settings()) {
        let first = import_with(&old, &settings).manifest;
        prop_assert_eq!(&reimport(&first, &old, &settings).manifest, &first);

        let updated = reimport(&first, &new, &settings).manifest;
        cli(&updated).check().unwrap();
        prop_assert_eq!(&reimport(&updated, &new, &settings).manifest, &updated);
    }
}
