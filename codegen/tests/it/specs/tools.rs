//! MCP tools that every client can read.

use std::collections::HashSet;

use agent_cli_codegen::manifest::{Command, Effect};
use agent_cli_codegen::schema::Types;
use agent_cli_codegen::tools::{MOST_TOOLS, Tool, tools};
use serde_json::{Value, json};

use crate::sdks::hostile;

fn named(names: impl IntoIterator<Item = String>, effect: Effect) -> Vec<Command> {
    let command = |name| {
        let mut command = Command::new(name);
        command.effect = effect;
        command
    };
    names.into_iter().map(command).collect()
}

fn assert_portable_names<'a>(names: impl IntoIterator<Item = &'a String>) {
    let mut seen = HashSet::new();
    for name in names {
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        assert!(is_plain && (1..=64).contains(&name.len()) && seen.insert(name), "{name}");
    }
}

fn assert_portable_schema(schema: &Value) {
    assert!(schema.is_object() && !schema["type"].is_array(), "{schema}");
    assert!(
        ["$ref", "default", "prefixItems"].iter().all(|it| schema.get(it).is_none()),
        "{schema}"
    );
    let fields = schema["properties"].as_object().into_iter().flat_map(|it| it.values());
    let parts = ["anyOf", "allOf"].into_iter().filter_map(|it| schema[it].as_array()).flatten();
    let values = schema.get("additionalProperties").filter(|it| **it != false);
    fields.chain(parts).chain(values).chain(schema.get("items")).for_each(assert_portable_schema);
}

#[test]
fn names_stay_distinct_when_they_are_flattened_or_cut() {
    let long = "x".repeat(70);
    let names = [
        "a b_c".into(),
        "a_b c".into(),
        "é".into(),
        "è".into(),
        format!("{long} a"),
        format!("{long} b"),
    ];
    let tools = tools(&named(names, Effect::Read), &Types::default());
    assert_portable_names(tools.iter().map(|tool| &tool.name));
}

#[test]
fn schemas_are_plain_objects_with_no_references() {
    let manifest = hostile();
    for tool in tools(&manifest.commands, &manifest.types) {
        assert_portable_names(tool.inputs.iter().map(|input| &input.key));
        let schema = tool.input_schema();
        assert_eq!(schema["type"], "object");
        assert_portable_schema(&schema);
        jsonschema::meta::validate(&schema).unwrap();
    }
}

#[test]
fn a_portable_schema_accepts_what_the_command_does() {
    let mut manifest = hostile();
    let mut command = manifest.commands.pop().unwrap();
    command.params[2].schema = command.output.clone();
    let schema = tools([&command], &manifest.types)[0].input_schema();
    assert_eq!(schema["properties"]["note"]["description"], "Default: none.");

    let circle = json!({"kind": "circle", "radius": 1, "name": "a"});
    let tree = json!({"name": "a", "children": [{"name": "b", "children": [{"name": "c"}]}]});
    let drawing = json!({"shapes": {}, "title": null, "named": circle});
    let args = json!({"tree": tree, "shape": circle, "note": null, "json": drawing});
    jsonschema::validate(&schema, &args).unwrap();
    assert!(!jsonschema::is_valid(&schema, &json!({"tree": {"name": 1}})));
}

#[test]
fn general_tools_take_over_past_forty_commands() {
    let mut commands = named((0..MOST_TOOLS).map(|it| format!("c{it}")), Effect::Read);
    assert_eq!(tools(&commands, &Types::default()).len(), 40);
    commands.extend(named(["wipe".to_owned()], Effect::Destructive));
    let tools = tools(&commands, &Types::default());
    let outline: Vec<_> =
        tools.iter().map(|Tool { name, effect, .. }| (&**name, *effect)).collect();
    let expected = [
        ("search_commands", Effect::Read),
        ("explain_command", Effect::Read),
        ("call_read", Effect::Read),
        ("call_write", Effect::Destructive),
    ];
    assert_eq!(outline, expected);
}
