//! `explain` says all that is needed to call one command.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::shop;
use crate::skills::from_data;

#[test]
fn it_gives_usage_effect_schemas_and_examples() {
    let mut list = shop().run("explain orders list").data();
    let (input, output) = (list["input_schema"].take(), list["output_schema"].take());
    let expected = json!({
        "command": "orders list",
        "summary": "List orders.",
        "description": "The newest come first.",
        "usage": "shop orders list [--status open|paid]",
        "effect": "read",
        "needs_confirmation": false,
        "request": "GET /orders",
        "flags": ["--all-pages", "--max-items", "--next-token", "--concurrency"],
        "input_schema": null,
        "output_schema": null,
        "examples": ["shop orders list --status open"],
    });
    assert_eq!(list, expected);
    assert!(jsonschema::is_valid(&input, &json!({"status": "paid"})));
    assert!(!jsonschema::is_valid(&input, &json!({"status": "lost"})));
    assert!(jsonschema::is_valid(&output, &json!([{"id": "a"}])));
    assert!(!jsonschema::is_valid(&output, &json!([{"id": 1}])));
}

#[test]
fn the_name_may_be_one_argument_and_a_write_is_marked() {
    let explained = shop().run("explain 'orders move'").data();
    assert_eq!(explained["effect"], "write");
    assert_eq!(explained["needs_confirmation"], true);
}

#[test]
fn a_wrong_name_leads_to_the_right_one() {
    for (words, hint) in [
        ("ordrs list", "Did you mean `orders list`?"),
        ("shop orders list", "Did you mean `orders list`?"),
        ("orders", "Did you mean `orders list`, `orders move`?"),
        ("", "Run `shop commands` to list them"),
    ] {
        let explain = shop().run(&format!("explain {words}"));
        assert_eq!((explain.code, explain.error()["hint"].take()), (2, json!(hint)), "{words}");
    }
}

#[test]
fn a_large_result_schema_is_outlined_unless_asked_for_in_full() {
    let detail = json!({"type": "string", "description": "Long.".repeat(1600)});
    let large = json!({"type": "array", "items": {"type": "object", "properties": {
        "id": {"type": "integer"},
        "note": {"type": ["string", "null"]},
        "owner": {"type": "object", "properties": {"detail": detail}},
    }}});
    let commands = json!([{"name": "big", "output": large, "task": {"output": large}}]);
    let shop = Harness::new(from_data(json!([]), commands));
    let brief = shop.run("explain big").data();
    let full = shop.run("explain big --full").data();
    for key in ["output_schema", "task_result_schema"] {
        let fields = brief[key]["items"]["properties"].as_object().unwrap();
        assert_eq!(fields.keys().collect::<Vec<_>>(), ["id", "note", "owner"]);
        assert!(jsonschema::is_valid(
            &brief[key],
            &json!([{"note": null, "owner": {"detail": ""}}])
        ));
        assert_eq!(full[key]["items"]["properties"]["owner"]["properties"]["detail"], detail);
    }
    assert_eq!(brief["folded"]["parts"], json!(["output", "task_result"]));
    assert_eq!(full.get("folded"), None);
    let opened = shop.run("explain big --open output.owner.detail").data();
    assert!(opened["schema"]["description"].as_str().unwrap().starts_with("Long.Long."));
}
