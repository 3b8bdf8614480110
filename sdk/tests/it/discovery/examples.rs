//! `--input-example` has what a server needs, and no more.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use crate::skills::from_data;

/// The example of an imported command, which is checked to be valid input.
#[track_caller]
fn example(params: Value) -> Value {
    let route = json!({"method": "POST", "path": "/things"});
    let command = json!({"name": "make", "imported": true, "route": route, "params": params});
    let shop = Harness::new(from_data(json!([]), json!([command])));
    let example = shop.run("make --input-example").data()["example"].take();
    shop.run_args(["make", "--input", &example.to_string(), "--dry-run"]).data();
    example
}

#[track_caller]
fn value_of(schema: Value) -> Value {
    example(json!([{"name": "it", "in": "body", "required": true, "schema": schema}]))["it"].take()
}

#[test]
fn a_text_meets_its_pattern_and_length() {
    for (pattern, least, text) in [
        (r"^cus_[A-Z0-9]{4}$", 0, "cus_1111"),
        (r"^([01]\d|2[0-3]):?([0-5]\d)$", 0, "1111"),
        (r"^(?:v|r)\d+\.\d+$", 6, "v11.11"),
        (r"^(?!test)[A-F]+$", 0, "A"),
    ] {
        assert_eq!(
            value_of(json!({"type": "string", "pattern": pattern, "minLength": least})),
            text
        );
    }
}

#[test]
fn numbers_and_lists_meet_their_bounds() {
    let narrow = json!({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.001});
    assert_eq!(value_of(narrow), 0.0005);
    assert_eq!(value_of(json!({"type": "integer", "exclusiveMaximum": -3})), -4);
    let unique = json!({"items": {"type": "integer"}, "minItems": 3, "uniqueItems": true});
    assert_eq!(value_of(unique), json!([1, 2, 3]));
}

#[test]
fn a_stated_value_is_used_if_valid_less_what_is_optional_or_read_only() {
    assert_eq!(value_of(json!({"type": "integer", "example": "many", "default": 7})), 7);
    let pet = json!({
        "properties": {"id": {"readOnly": true}, "name": {}, "age": {}},
        "required": ["id", "name"],
        "example": {"id": 1, "name": "Rex", "age": 3},
    });
    assert_eq!(value_of(pet), json!({"name": "Rex"}));
}

#[test]
fn options_come_only_where_a_rule_needs_them() {
    let text = json!({"type": "string", "example": "a"});
    let params = json!([
        {"name": "filter", "in": "query", "schema": text},
        {"name": "id", "in": "body", "required": true, "schema": text},
        {"name": "name", "in": "body", "conflicts_with": ["id"], "required_unless": ["all"], "schema": text},
        {"name": "all", "in": "body", "requires": ["why"], "schema": {"type": "boolean", "default": false}},
        {"name": "why", "in": "body", "schema": text},
    ]);
    assert_eq!(example(params), json!({"id": "a", "all": true, "why": "a"}));
}
