//! Our validator against an independent one, on the schemas that `--input-schema` prints.

use agent_cli_sdk::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::catalog::taking;
use super::random::{json_of, seeded};

const WORDS: &[&str] = &["", "a", "b", "ab", "é😀"];

fn schema() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        select(vec![
            json!({}),
            json!({"type": "boolean"}),
            json!({"type": "null"}),
            json!({"enum": ["a", 1, true]}),
            json!({"oneOf": [{"const": "a", "description": "A."}, {"const": "b"}]}),
            json!({"type": "string", "pattern": "^a|b$"}),
            json!({"$ref": "#/$defs/Tree"}),
        ]),
        (select(&["integer", "number"][..]), select(&["minimum", "exclusiveMinimum"][..]), -1..2)
            .prop_map(|(name, end, at)| json!({"type": name, end: at})),
        (select(&["integer", "number"][..]), select(&["maximum", "exclusiveMaximum"][..]), 0..6)
            .prop_map(|(name, end, at)| json!({"type": name, end: f64::from(at) / 2.0})),
        (0..3, 0..3)
            .prop_map(|(min, max)| json!({"type": "string", "minLength": min, "maxLength": max})),
    ];
    leaf.prop_recursive(2, 6, 2, |inner| {
        let pair = || (inner.clone(), inner.clone());
        prop_oneof![
            (inner.clone(), 0..2, 1..4, any::<bool>()).prop_map(|(items, min, max, unique)| {
                json!({"items": items, "minItems": min, "maxItems": max, "uniqueItems": unique})
            }),
            pair().prop_map(
                |it| json!({"type": "array", "prefixItems": it, "minItems": 2, "maxItems": 2})
            ),
            pair().prop_map(|(a, b)| json!({"properties": {"a": a, "b": b}, "required": ["a"]})),
            pair().prop_map(
                |(a, rest)| json!({"properties": {"a": a}, "additionalProperties": rest})
            ),
            inner
                .clone()
                .prop_map(|a| json!({"properties": {"a": a}, "additionalProperties": false})),
            inner.clone().prop_map(|it| json!({"anyOf": [it, {"type": "null"}]})),
            pair().prop_map(|it| json!({"anyOf": it})),
            // Documents join closed objects and mean their sum, so there we are lenient on purpose.
            pair()
                .prop_map(|it| json!({"allOf": it}))
                .prop_filter("open parts", |it| !it.to_string().contains("Properties\":false")),
        ]
    })
}

#[test]
fn it_agrees_with_jsonschema() {
    let tree = json!({"anyOf": [{"type": "integer"}, {"items": {"$ref": "#/$defs/Tree"}}]});
    proptest!(seeded(250), |(schema in schema(), values in vec(json_of(WORDS), 8))| {
        let cli = taking(&schema, &json!({"Tree": tree}));
        let printed = cli.run("put --input-schema").data()["schema"].take();
        let theirs = jsonschema::validator_for(&printed).unwrap();
        for input in values.into_iter().map(|value| json!({"v": value})) {
            let run = cli.run_args(["put", "--dry-run", "--input", &input.to_string()]);
            prop_assert_eq!(run.code, if theirs.is_valid(&input) { 0 } else { 2 }, "{}{}", run, printed);
        }
    });
}
