//! What the comparison of two manifests calls a break.

use agent_cli_codegen::changes::Changes;
use agent_cli_codegen::manifest::{Command, Effect, Manifest, Param, Returns};
use serde_json::{Value, json};

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

/// `put` takes, and `get` returns, a recursive type called `name` that holds a `leaf`.
fn manifest(name: &str, leaf: &Value) -> Manifest {
    let node = json!({"type": "object", "properties": {"next": reference(name), "leaf": reference("Leaf")}});
    serde_json::from_value(json!({
        "format": 1, "name": "a", "version": "1", "env_prefix": "A_",
        "commands": [
            {"name": "get", "output": reference(name)},
            {"name": "put", "params": [{"name": "to", "flag": "to", "schema": reference(name)}]},
        ],
        "types": {name: node, "Leaf": leaf},
    }))
    .unwrap()
}

fn reasons(changes: &Changes) -> String {
    changes.broken.iter().map(|it| it.reason.as_str()).collect::<Vec<_>>().join("; ")
}

#[test]
fn inputs_may_widen_and_outputs_may_gain() {
    let text = json!({"type": "string"});
    let object = |fields: Value, required: &[&str]| json!({"type": "object", "properties": fields, "required": required});
    let id = || json!({"id": text});
    let tagged = |tag: &str| object(json!({"kind": {"const": tag}, tag: text}), &[]);
    let cases = [
        (object(id(), &[]), object(id(), &["id"]), "--to.leaf.id is now required"),
        (object(id(), &["id"]), object(id(), &[]), "data.leaf.id may now be absent"),
        (object(id(), &[]), object(json!({}), &[]), "data.leaf.id is gone; --to.leaf.id is gone"),
        (object(id(), &[]), object(json!({"id": text, "more": text}), &[]), ""),
        (json!({"enum": ["a", "b"]}), json!({"enum": ["a", "c"]}), "--to.leaf no longer takes `b`"),
        (json!({"enum": ["a", "b"]}), text.clone(), ""),
        (text.clone(), json!({"type": "string", "maxLength": 3}), "--to.leaf has a tighter limit"),
        (json!({"type": "integer", "minimum": 0}), json!({"type": "integer", "minimum": -1}), ""),
        (json!({"type": "integer"}), json!({"type": "number"}), "data.leaf has another type"),
        (text.clone(), json!({"type": ["string", "null"]}), "data.leaf may now be null"),
        (json!({"type": ["string", "null"]}), text.clone(), "--to.leaf no longer takes null"),
        (
            object(id(), &[]),
            json!({"type": "object", "properties": id(), "additionalProperties": false}),
            "--to.leaf no longer takes other keys",
        ),
        (
            json!({"oneOf": [tagged("a"), tagged("b")]}),
            json!({"oneOf": [tagged("c"), tagged("b"), tagged("a")]}),
            "",
        ),
        (json!({"oneOf": [text, {"type": "boolean"}]}), text.clone(), "--to.leaf has another type"),
    ];
    for (old, new, expected) in cases {
        let changes = Changes::between(&manifest("Node", &old), &manifest("Node", &new));
        assert_eq!(reasons(&changes), expected, "{old} to {new}");
        assert_eq!(changes.broken.len() + changes.changed.len(), 2);
    }
}

#[test]
fn a_type_s_name_does_not_matter() {
    let leaf = json!({"type": "string"});
    let old = manifest("Node", &leaf);
    assert_eq!(Changes::between(&old, &old), Changes::default());
    assert!(!Changes::between(&old, &manifest("Link", &leaf)).breaks_callers());
}

#[test]
fn a_long_chain_with_many_ways_through_it_is_walked_once() {
    let chain = |end: &str| {
        let mut manifest = manifest("Node", &reference("T0"));
        for index in 0..5000 {
            let next = reference(&format!("T{}", index + 1));
            let link = json!({"type": "object", "properties": {"a": next, "b": next}});
            manifest.types.0.insert(format!("T{index}"), link.into());
        }
        manifest.types.0.insert("T5000".to_owned(), json!({"type": end}).into());
        manifest
    };
    let changes = Changes::between(&chain("string"), &chain("boolean"));
    assert!(reasons(&changes).ends_with(".a.a… has another type"), "{changes:?}");
}

#[test]
fn lost_spellings_and_new_effects_break() {
    let mut id = Param::new("id");
    id.flag = "id".to_owned();
    id.position = Some(0);
    id.short = Some('i');
    id.aliases = vec!["key".to_owned()];
    let mut command = Command::new("get");
    command.effect = Effect::Read;
    command.params = vec![id];
    let mut old = Manifest::new("a", "1");
    old.commands = vec![command];

    let reasons_after = |change: fn(&mut Command)| {
        let mut new = old.clone();
        change(&mut new.commands[0]);
        reasons(&Changes::between(&old, &new))
    };
    assert_eq!(reasons_after(|it| it.params[0].position = Some(1)), "ID has moved");
    assert_eq!(reasons_after(|it| it.params[0].short = None), "ID has lost -i");
    assert_eq!(reasons_after(|it| it.params[0].aliases.clear()), "ID has lost the alias --key");
    assert_eq!(reasons_after(|it| it.params[0].flag.push('x')), "ID is now spelled --idx");
    assert_eq!(reasons_after(|it| it.effect = Effect::Write), "it no longer only reads");
    assert_eq!(reasons_after(|it| it.returns = Returns::Pages), "its result has another form");
}

#[test]
fn a_new_rule_breaks_only_calls_that_were_possible() {
    let with = |params: &[Value]| -> Manifest {
        let commands = json!([{"name": "get", "params": params}]);
        let manifest = json!({"format": 1, "name": "a", "version": "1", "env_prefix": "A_", "commands": commands});
        serde_json::from_value(manifest).unwrap()
    };
    let plain = |name: &str| json!({"name": name, "flag": name});
    let ruled =
        |name: &str, rule: &str, other: &str| json!({"name": name, "flag": name, rule: [other]});
    let between = |old: &[Value], new: &[Value]| reasons(&Changes::between(&with(old), &with(new)));

    let conflict = [ruled("a", "conflicts_with", "b"), plain("b")];
    let expected = "it has a new rule: --a cannot be given with --b";
    assert_eq!(between(&[plain("a"), plain("b")], &conflict), expected);
    assert_eq!(between(&[plain("a")], &conflict), "");
    assert_eq!(between(&conflict, &[plain("a"), ruled("b", "conflicts_with", "a")]), "");

    let either = [ruled("a", "required_unless", "b"), plain("b")];
    assert_eq!(between(&[plain("a")], &either), "it has a new rule: --a or --b is required");
    assert_eq!(between(&[json!({"name": "a", "flag": "a", "required": true})], &either), "");
}
