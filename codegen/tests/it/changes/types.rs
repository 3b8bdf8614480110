//! Inputs may widen, and outputs may gain.

use agent_cli_codegen::changes::Report;
use agent_cli_codegen::manifest::Manifest;
use serde_json::{Value, json};

use super::{assert_breaks, breaks, manifest, patched};

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn object(fields: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": fields, "required": required})
}

fn tagged(tag: &str) -> Value {
    object(json!({"kind": {"const": tag}, tag: {"type": "string"}}), &["kind"])
}

fn taking(schema: &Value, is_imported: bool) -> Manifest {
    let param = json!({"name": "x", "flag": "x", "required": true, "schema": schema});
    let command =
        json!({"name": "put", "surfaces": ["mcp"], "imported": is_imported, "params": [param]});
    manifest(&json!({"commands": [command]}))
}

/// `put` takes, and `get` returns, a recursive type called `name` that holds a `leaf`.
fn recursive(name: &str, leaf: &Value, surface: &str) -> Manifest {
    let to = json!({"name": "to", "flag": "to", "schema": reference(name)});
    manifest(&json!({
        "commands": [
            {"name": "get", "surfaces": [surface], "output": reference(name)},
            {"name": "put", "surfaces": [surface], "params": [to]},
        ],
        "types": {name: object(json!({"next": reference(name), "leaf": leaf}), &[])},
    }))
}

#[test]
fn an_input_may_only_widen() {
    let text = json!({"type": "string"});
    let int = json!({"type": "integer"});
    let text_with = |keys| patched(&text, &keys);
    let int_with = |keys| patched(&int, &keys);
    let list = |keys| patched(&json!({"type": "array", "items": text}), &keys);
    let map =
        |values: &Value, fields| json!({"additionalProperties": values, "properties": fields});
    let pair = json!({"type": "array", "prefixItems": [text, text], "minItems": 2, "maxItems": 2});
    let id = object(json!({"id": text}), &[]);
    let cases = json!([
        [text, text_with(json!({"maxLength": 3})), "--x must now have 3 or fewer characters"],
        [text, text_with(json!({"pattern": "^a"})), "--x must now match `^a`"],
        [text, text_with(json!({"format": "uuid"})), "--x must now have the format `uuid`"],
        [text_with(json!({"format": "uuid", "minLength": 1})), text, ""],
        [text_with(json!({"format": "byte"})), text, "--x no longer stands for bytes"],
        [text, text_with(json!({"format": "password"})), ""],
        [text, {"type": "file"}, "--x no longer takes text"],
        [{"type": "file"}, {}, "--x no longer takes a file"],
        [text, {}, ""],
        [{}, text, "--x now takes only text"],
        [{"type": ["string", "null"]}, text, "--x no longer takes null"],
        [int, {"type": "number"}, ""],
        [{"type": "number"}, int, "--x no longer takes fractions"],
        [int_with(json!({"exclusiveMinimum": 0})), int_with(json!({"minimum": 1})), ""],
        [int_with(json!({"minimum": 0})), int_with(json!({"exclusiveMinimum": 0})), "--x must now be above 0"],
        [int_with(json!({"format": "uint32"})), int_with(json!({"format": "int64"})), ""],
        [int_with(json!({"format": "uint32"})), int_with(json!({"format": "int32"})), "--x must now be at most 2147483647"],
        [{"enum": ["a", "b", "c"]}, {"enum": ["a", "d"]}, "--x no longer takes `b`; --x no longer takes `c`"],
        [{"enum": ["a", "bcd"]}, text, ""],
        [{"enum": ["a", "bcd"]}, text_with(json!({"maxLength": 2})), "--x no longer takes `bcd`"],
        [{"enum": ["a", 1]}, {"anyOf": [int, text]}, ""],
        [text, {"enum": ["a", "b"]}, "--x now takes only `a`, `b`"],
        [list(json!({})), list(json!({"uniqueItems": true})), "--x no longer takes repeated items"],
        [list(json!({})), list(json!({"items": int})), "--x[] no longer takes text"],
        [pair, list(json!({"maxItems": 2})), ""],
        [list(json!({"minItems": 2})), pair, "--x must now have 2 or fewer items"],
        [id, object(json!({"id": text}), &["id"]), "--x.id is now required"],
        [id, object(json!({}), &[]), "--x.id is gone"],
        [id, object(json!({"id": text, "more": text}), &[]), ""],
        [id, object(json!({"id": text, "more": text}), &["more"]), "--x.more is new, and required"],
        [id, map(&text, json!({})), ""],
        [map(&text, json!({})), map(&text, json!({"n": int})), "--x.n no longer takes text"],
        [map(&text, json!({})), id, "--x no longer takes other keys"],
        [{"oneOf": [tagged("a"), tagged("b")]}, {"oneOf": [tagged("c"), tagged("b"), tagged("a")]}, ""],
        [{"oneOf": [text, {"type": "boolean"}]}, text, "--x no longer takes a boolean"],
        [text, {"oneOf": [text_with(json!({"maxLength": 1})), int, text_with(json!({"minLength": 0}))]}, ""],
    ]);
    assert_breaks(&cases, |schema| taking(schema, false));
}

#[test]
fn an_imported_input_is_compared_as_leniently_as_it_is_checked() {
    let text = json!({"type": "string"});
    let id = object(json!({"id": text}), &[]);
    let more = object(json!({"more": text}), &[]);
    let read_only = object(json!({"id": {"type": "string", "readOnly": true}}), &["id"]);
    let cases = json!([
        [id, object(json!({"id": text, "more": text}), &[]), ""],
        [object(json!({"id": {"type": ["string", "null"]}}), &[]), id, "--x.id no longer takes null"],
        [id, patched(&id, &json!({"additionalProperties": false})), "--x no longer takes other keys"],
        [{"allOf": [id, more]}, object(json!({"id": text, "more": text}), &[]), ""],
        [{"allOf": [id, more]}, {"allOf": [id, more, {"required": ["id"]}]}, "--x.id is now required"],
        [{"type": "object"}, id, "--x.id now takes only text"],
        [id, read_only, "--x.id is now set only by the server"],
        [read_only, id, ""],
        [{"allOf": [read_only, {"additionalProperties": {}}]}, {"allOf": [read_only, {"additionalProperties": {}}], "description": "A"}, ""],
        [read_only, {"allOf": [read_only, {"additionalProperties": text}]}, "--x.id now takes only text; --x.* now takes only text"],
        [{"type": "integer", "format": "int64"}, {"type": "integer"}, "--x no longer takes text"],
    ]);
    assert_breaks(&cases, |schema| taking(schema, true));
    assert_eq!(breaks(&taking(&id, false), &taking(&id, true)), "");
    assert_eq!(
        breaks(&taking(&id, true), &taking(&id, false)),
        "--x no longer takes other keys; --x.id no longer takes null"
    );
}

#[test]
fn an_output_may_only_gain() {
    let text = json!({"type": "string"});
    let int = json!({"type": "integer"});
    let id = object(json!({"id": text}), &["id"]);
    let two = object(json!({"id": text, "name": text}), &["id"]);
    let password = json!({"type": "string", "format": "password"});
    let narrowed = "now has only the fields of its new type";
    let cases = json!([
        [id, two, ""],
        [two, id, "data.name is gone"],
        [two, object(json!({"id": int, "name": int}), &[]), "data.id may now be absent; data.id is now a whole number, not text; data.name is now a whole number, not text"],
        [id, object(json!({"id": {"type": "string", "writeOnly": true}}), &["id"]), "data.id is gone"],
        [id, object(json!({"id": password}), &["id"]), "data.id is now secret, and needs --reveal"],
        [id, object(json!({"id": text, "key": password}), &["id"]), ""],
        [text, {"type": ["string", "null"]}, "data may now be null"],
        [{"type": ["string", "null"]}, text, ""],
        [{"type": ["string", "null"]}, {"type": "null"}, "data is no longer text"],
        [text, {}, "data no longer has a declared type"],
        [{}, text, ""],
        [{}, object(json!({"key": password}), &[]), format!("key is now secret, and needs --reveal; data {narrowed}")],
        [{}, {"type": "array", "items": {"additionalProperties": text}}, ""],
        [{}, {"type": "array", "items": {"additionalProperties": id}}, format!("data[].* {narrowed}")],
        [{"anyOf": [id, {}]}, {"anyOf": [id, {}]}, ""],
        [{"anyOf": [id, {}]}, id, format!("data {narrowed}")],
        [{"additionalProperties": true}, id, format!("data {narrowed}")],
        [{}, patched(&id, &json!({"additionalProperties": true})), ""],
        [object(json!({"to": {}}), &[]), object(json!({"to": id}), &[]), format!("data.to {narrowed}")],
        [text, {"type": "array", "items": text}, "data is now a list, not text"],
        [text, {"anyOf": [text, int]}, "data may now be a whole number"],
        [{"type": "string", "format": "date"}, text, "data no longer has the format `date`"],
        [{"type": "string", "maxLength": 3}, text, ""],
        [int, {"type": "number"}, "data is now a number, not a whole number"],
        [{"type": "number"}, int, ""],
        [{"type": "integer", "format": "int32"}, {"type": "integer", "format": "int64"}, "data now has 64 bits"],
        [{"type": "integer"}, {"type": "integer", "format": "int64"}, "data now has 64 bits"],
        [{"type": "integer", "format": "int32"}, {"type": "integer", "format": "int64", "minimum": 0, "maximum": 100}, ""],
        [{"enum": ["a"]}, {"enum": ["a", "b"]}, ""],
        [{"enum": ["a", "b"]}, {"enum": ["a", "c"]}, "data is never `b` now"],
        [{"additionalProperties": text}, {"additionalProperties": int}, "data.* is now a whole number, not text"],
        [{"additionalProperties": text}, {"type": "object"}, "data.* no longer has a declared type"],
        [{"oneOf": [tagged("a"), tagged("b")]}, {"oneOf": [tagged("c"), tagged("b"), tagged("a")]}, ""],
        [{"oneOf": [tagged("a"), tagged("b")]}, tagged("a"), "data is no longer an object with `kind=b`"],
        [{"oneOf": [tagged("a"), tagged("b")]}, {"oneOf": [tagged("a"), tagged("b"), id]}, "data.kind is gone; data.a is gone"],
        [id, {"oneOf": [id, object(json!({"error": text}), &[])]}, "data.id is gone"],
        [{"oneOf": [two, id]}, {"oneOf": [patched(&id, &json!({"description": "A"})), id]}, "data.name is gone"],
    ]);
    assert_breaks(&cases, |schema| {
        manifest(&json!({"commands": [{"name": "get", "secrets": "masked", "output": schema}]}))
    });
}

#[test]
fn a_break_inside_a_cycle_is_found_from_both_sides() {
    let cases = json!([
        [{"type": "string"}, {"type": "boolean"}, "data.leaf is now a boolean, not text; --to.leaf no longer takes text"],
        [{"type": "string"}, {"type": "string", "description": "Reworded"}, ""],
    ]);
    assert_breaks(&cases, |leaf| recursive("Node", leaf, "cli"));
}

#[test]
fn a_type_s_name_matters_only_in_the_sdks() {
    let leaf = json!({"type": "string"});
    let renamed = |on| breaks(&recursive("Node", &leaf, on), &recursive("Link", &leaf, on));
    assert_eq!(renamed("cli"), "");
    assert_eq!(renamed("mcp"), "");
    assert_eq!(renamed("sdk"), "Node is no longer a type in the SDKs");
}

#[test]
fn a_long_chain_with_many_ways_through_it_is_walked_once() {
    let chain = |end: &str| {
        let mut manifest = recursive("Node", &reference("T0"), "cli");
        for index in 0..5000 {
            let next = reference(&format!("T{}", index + 1));
            manifest
                .types
                .0
                .insert(format!("T{index}"), object(json!({"a": next, "b": next}), &[]).into());
        }
        manifest.types.0.insert("T5000".to_owned(), json!({"type": end}).into());
        manifest
    };
    let found = breaks(&chain("string"), &chain("boolean"));
    assert_eq!(found.matches("no longer takes text").count(), 2, "for the last `a` and `b`");
}

#[test]
fn a_type_with_too_many_choices_is_a_break_only_if_it_changes() {
    let product = |description: &str| {
        let union = |at| json!({"oneOf": [tagged(&format!("a{at}")), tagged(&format!("b{at}"))]});
        let parts: Vec<_> = (0..40).map(union).collect();
        taking(&json!({"allOf": parts, "description": description}), true)
    };
    assert_eq!(Report::between(&product("One"), &product("One")).changes, []);
    assert_eq!(
        breaks(&product("One"), &product("Two")),
        "--x has changed, and is too intricate to compare"
    );
}
