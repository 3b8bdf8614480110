//! The ways to write an argument on a command line.

use agent_cli_sdk::prelude::*;
use insta::assert_snapshot;

use super::shop::{args, refusals, shop, transcripts};

#[test]
fn every_spelling_reaches_its_argument() {
    let shop = shop();
    for (line, expected) in [
        ("orders list", json!({"limit": 20})),
        ("orders list -s open --per-page=5", json!({"status": "open", "limit": 5})),
        ("orders list -sPAID", json!({"status": "paid", "limit": 20})),
        ("orders list --offset -5", json!({"limit": 20, "offset": -5})),
        ("orders list --tag a --tag b,c", json!({"limit": 20, "tag": ["a", "b,c"]})),
        ("orders list --archived", json!({"limit": 20, "archived": true})),
        ("orders list --no-archived", json!({"limit": 20, "archived": false})),
        ("orders list --archived=False", json!({"limit": 20, "archived": false})),
        ("orders get -- -x", json!({"id": "-x"})),
        ("orders get -- --json", json!({"id": "--json"})),
        ("orders get help", json!({"id": "help"})),
        ("orders get --id 7", json!({"id": "7"})),
        ("orders create --customer_id 1", json!({"customer_id": 1})),
        ("orders parcels duplicate a b 1 2", json!({"from": "a", "to": "b", "parcels": [1, 2]})),
    ] {
        assert_eq!(args(&shop, line), expected, "{line}");
    }
}

#[test]
fn values_convert_by_their_type() {
    let shop = shop();
    let line = json!({"sku": "mug", "quantity": 2});
    for (flag, text, expected) in [
        ("note", "007", json!("007")),
        ("note", "true", json!("true")),
        ("note", "Null", json!("Null")),
        ("note", r#"{"a":1}"#, json!(r#"{"a":1}"#)),
        ("note", "", json!("")),
        ("note", "--yes", json!("--yes")),
        ("discount", ".25", json!(0.25)),
        ("stars", "05", json!([5])),
        ("stars", "[1,2.0]", json!([1, 2])),
        ("lines", &line.to_string(), json!([line])),
        ("lines", &json!([line, line]).to_string(), json!([line, line])),
        ("extra", "12", json!(12)),
        ("extra", "007", json!("007")),
        ("extra", "1.10", json!("1.10")),
        ("extra", r#"{"a":[null]}"#, json!({"a": [null]})),
    ] {
        let word = agent_cli_sdk::quote(&format!("--{flag}={text}"));
        assert_eq!(args(&shop, &format!("orders create --customer-id 1 {word}"))[flag], expected);
    }
}

#[test]
fn framework_flags_go_before_between_or_after_the_words() {
    let shop = shop().terminal(80);
    for line in [
        "--json --pick id orders list",
        "orders --json --pick=id list",
        "orders list --pick id --json",
    ] {
        assert_eq!(shop.run(line).data(), json!({"id": "ord_1"}));
    }
}

#[test]
fn a_declared_field_wins_over_an_implied_flag() {
    let shop = shop();
    assert_eq!(args(&shop, "build --no-cache"), json!({"no_cache": true, "sign": true}));
    assert_eq!(
        args(&shop, "build --cache=false --no-sign"),
        json!({"cache": false, "sign": false})
    );
    assert_eq!(args(&shop, "build --version 2"), json!({"version": "2", "sign": true}));
    assert_eq!(shop.run("--version").stdout, "shop 1.2.3\n");
}

#[test]
fn only_what_was_given_or_has_a_default_is_sent() {
    let request = shop().run("build --dry-run").data()["request"].take();
    assert_eq!(request["body"], json!({"sign": true}));
}

#[test]
fn misused_flags_are_refused() {
    assert_snapshot!(refusals(
        &shop(),
        &[
            "orders list --limit",
            "orders list --limit 1 --per-page 2",
            "orders list --archived --no-archived",
            "orders list --archived true",
            "orders list --no-archived=1",
            "orders list --tag -x",
            "orders get 1 --id 2",
            "orders list --all-pages --idempotency-key k",
            "orders list --pick a --pick b",
            "orders list --request-timeout soon",
            "orders list --json --no-json",
            "orders list --output-format csv --jq .",
            "orders list --output-format yaml --jq .",
        ]
    ));
}

#[test]
fn deprecated_things_run_with_a_notice() {
    assert_snapshot!(transcripts(&shop(), &["orders list --size 5", "orders cancel 1 --yes"]));
}

#[test]
fn a_generated_sdk_can_insist_on_a_compatible_release() {
    let shop = shop();
    for (expected, code) in
        [("shop@1.2.3", 0), ("shop@1.0.9", 0), ("shop@1.3.0", 3), ("shop@0.9.0", 3), ("x@1.2.3", 3)]
    {
        assert_eq!(shop.run(&format!("orders list --expect-cli {expected}")).code, code);
    }
}
