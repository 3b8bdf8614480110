//! A catalog stores schemas as JSON, so writing and reading one must change nothing.

use agent_cli_codegen::schema::Schema;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn annotated(schemas: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let notes = json!({
        "description": "Text.", "nullable": true, "default": 1, "examples": [2], "deprecated": true,
        "readOnly": true, "format": "odd",
    });
    let notes = Vec::from_iter(notes.as_object().unwrap().clone());
    (schemas, subsequence(notes, 0..3)).prop_map(|(mut schema, notes)| {
        schema.as_object_mut().unwrap().extend(notes);
        schema
    })
}

fn schemas() -> impl Strategy<Value = Value> {
    let leaves = vec![
        json!({}),
        json!({"type": "null"}),
        json!({"type": "boolean"}),
        json!({"type": "file"}),
        json!({"type": ["string", "integer"]}),
        json!({"type": "integer", "minimum": -1, "exclusiveMaximum": 9}),
        json!({"type": "string", "minLength": 1, "pattern": "^a"}),
        json!({"enum": ["a", "b"]}),
        json!({"enum": [1, "c", null]}),
        json!({"const": 2}),
        json!({"$ref": "#/definitions/Order"}),
    ];
    annotated(select(leaves)).prop_recursive(3, 12, 3, |inner| {
        let some = || vec(inner.clone(), 1..4);
        annotated(prop_oneof![
            inner.clone().prop_map(|it| json!({"items": it, "maxItems": 3, "uniqueItems": true})),
            some().prop_map(|it| json!({"type": "array", "minItems": it.len(), "maxItems": it.len(), "prefixItems": it})),
            inner.clone().prop_map(|it| json!({"properties": {"b": it, "a": false}, "required": ["b"]})),
            inner.clone().prop_map(|it| json!({"additionalProperties": it})),
            some().prop_map(|it| json!({"oneOf": it})),
            some().prop_map(|it| json!({"allOf": it})),
        ])
    })
}

#[test]
fn a_schema_survives_being_written_and_read() {
    let (rng_seed, cases) = (RngSeed::Fixed(7), 3000);
    let config =
        ProptestConfig { rng_seed, cases, failure_persistence: None, ..Default::default() };
    proptest!(config, |(json in schemas())| {
        let schema = Schema::from_json(&json);
        let written = schema.to_json();
        prop_assert!(jsonschema::meta::is_valid(&written), "{written}");
        let again = Schema::from_json(&written);
        prop_assert!(again == schema, "{json}\n{written}\n{}", again.to_json());
    });
}
