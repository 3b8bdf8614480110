//! What a skill says of a command is what its parser accepts.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::read_back::run_every_row;
use super::{from_data, large};

#[test]
fn every_kind_of_argument_can_be_typed_as_the_skill_shows_it() {
    let text = json!({"type": "string"});
    let body = |name: &str, schema: Value| json!({"name": name, "in": "body", "schema": schema});
    let command = |name: &str, params: Value| json!({"name": name, "route": {"method": "POST", "path": "/things"}, "params": params});
    let awkward = ["from", "class", "dry-run", "2fa", "$filter", "Date<", "Date>", "json"];
    let mut with_example =
        command("with-example", json!([body("tags", json!({"type": "object"}))]));
    with_example["examples"] = json!([r#"--tags '{"a|b":"two  spaces"}'"#]);
    let commands = json!([
        command("bare", json!([])),
        command("names", awkward.map(|name| body(name, text.clone())).into()),
        command(
            "scalars",
            json!([
                body("count", json!({"type": "integer", "default": -5})),
                body("ratio", json!({"type": "number"})),
                body("day", json!({"type": "string", "format": "date"})),
                body("anything", json!({})),
                body("loud", json!({"type": "boolean"})),
                body("cache", json!({"type": "boolean", "default": true})),
            ])
        ),
        command(
            "lists",
            json!([
                body("ids", json!({"type": "array", "items": {"type": "integer"}})),
                body("states", json!({"type": "array", "items": {"enum": ["open", "paid"]}})),
            ])
        ),
        command(
            "enums",
            json!([
                body("level", json!({"enum": [1, 2, 3], "default": 2})),
                body("state", json!({"enum": ["in progress", "it's done", "repo:read", "*", ""]})),
            ])
        ),
        command(
            "positionals",
            json!([
                {"name": "kind", "in": "body", "position": 0, "required": true, "schema": {"enum": ["a", "b"]}},
                {"name": "rest", "in": "body", "position": 1, "schema": {"type": "array", "items": text}},
            ])
        ),
        with_example,
    ]);
    assert_eq!(run_every_row(&Harness::new(from_data(json!([]), commands)), |_, _| None), 7);
}

#[test]
fn the_references_of_a_large_cli_hold_every_command() {
    assert_eq!(run_every_row(&Harness::new(large(&["red", "blue"])), |_, _| None), 200);
}
