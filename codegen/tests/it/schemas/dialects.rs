//! Each dialect's way to say a thing reads as one normal form.

use agent_cli_codegen::schema::{Schema, Types};
use serde_json::{Value, json};

#[track_caller]
fn assert_all_read_as(normal: &Value, dialects: &[Value]) {
    for json in dialects.iter().chain([normal]) {
        assert_eq!(Schema::from_json(json).to_json(), *normal, "{json}");
    }
}

#[test]
fn nullable_types() {
    assert_all_read_as(
        &json!({"type": ["string", "null"]}),
        &[
            json!({"type": "string", "nullable": true}),
            json!({"type": "string", "x-nullable": true}),
            json!({"oneOf": [{"type": "null"}, {"type": "string"}]}),
        ],
    );
    assert_all_read_as(
        &json!({"anyOf": [{"$ref": "#/$defs/Order"}, {"type": "null"}]}),
        &[json!({"allOf": [{"$ref": "#/components/schemas/Order"}], "nullable": true})],
    );
}

#[test]
fn enums() {
    assert_all_read_as(
        &json!({"type": "string", "enum": ["a", "b"]}),
        &[json!({"enum": ["a", "b"]}), json!({"oneOf": [{"const": "a"}, {"enum": ["b"]}]})],
    );
    assert_all_read_as(
        &json!({"type": "string", "anyOf": [{"const": "a", "description": "First"}, {"const": "b"}]}),
        &[json!({"oneOf": [{"const": "a", "title": "First"}, {"type": "string", "enum": ["b"]}]})],
    );
}

#[test]
fn exclusive_bounds() {
    assert_all_read_as(
        &json!({"type": "number", "exclusiveMinimum": 0, "maximum": 1}),
        &[
            json!({"type": "number", "minimum": 0, "exclusiveMinimum": true, "maximum": 1, "exclusiveMaximum": false}),
        ],
    );
}

#[test]
fn bounds_in_quotes() {
    assert_all_read_as(
        &json!({"type": "integer", "maximum": 100}),
        &[json!({"type": "integer", "maximum": "100"})],
    );
    assert_all_read_as(
        &json!({"type": "string", "maxLength": 5}),
        &[json!({"type": "string", "maxLength": "5"})],
    );
}

#[test]
fn files_and_maps() {
    assert_all_read_as(
        &json!({"type": "string", "format": "file-path"}),
        &[
            json!({"type": "file"}),
            json!({"type": "string", "format": "binary"}),
            json!({"contentMediaType": "text/csv"}),
            json!({"type": "string", "contentMediaType": "application/octet-stream"}),
        ],
    );
    assert_all_read_as(
        &json!({"type": "string"}),
        &[json!({"type": "string", "contentMediaType": "application/json"})],
    );
    assert_all_read_as(
        &json!({"type": "string", "format": "byte"}),
        &[
            json!({"type": "string", "contentEncoding": "BASE64"}),
            json!({"type": "string", "contentMediaType": "image/png", "contentEncoding": "base64"}),
        ],
    );
    assert_all_read_as(
        &json!({"type": "object", "properties": {}, "additionalProperties": {"type": "boolean"}}),
        &[
            json!({"additionalProperties": {"type": "boolean"}}),
            json!({"type": "object", "patternProperties": {"^x": {"type": "boolean"}}}),
        ],
    );
}

#[test]
fn what_is_not_understood_accepts_anything() {
    assert_all_read_as(
        &json!({}),
        &[json!(true), json!(7), json!({"type": "date"}), json!({"not": {}})],
    );
}

#[test]
fn a_part_that_only_describes_a_field_keeps_its_type() {
    let schema = Schema::from_json(&json!({"allOf": [
        {"properties": {"zip": {"type": "string"}}, "required": ["zip"]},
        {"properties": {"zip": {"description": "Where it goes"}}},
    ]}));
    let types = Types::default();
    let [zip] = types.fields(&schema).try_into().unwrap();
    assert_eq!((&zip.schema.kind, zip.required), (&Schema::string().kind, true));
}
