//! Documents that are broken, or that mean harm.

use agent_cli_codegen::import::{Importer, Settings};
use agent_cli_codegen::render;
use agent_cli_sdk::serde_json::{Value, json};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{cli, harness, import, openapi};

fn refusal(document: &str) -> String {
    Importer::new("shop", &Settings::default()).import(document).unwrap_err().to_string()
}

#[test]
fn what_is_no_document_is_refused_with_its_cause() {
    assert!(
        refusal("{\"openapi\": \"3.0.0\",}").contains("not valid JSON: trailing comma at line 1")
    );
    assert!(refusal("a: [").contains("not valid YAML"));
    assert!(refusal("<html></html>").contains("not an API description"));
    assert!(refusal("openapi: 4.0.0").contains("version 4.0.0 is not supported"));
    assert!(refusal(&format!("a: {}", "[".repeat(100_000))).contains("nests deeper"));
    assert!(refusal(&" ".repeat((128 << 20) + 1)).contains("limit of 128 MiB"));
}

#[test]
fn yaml_aliases_cannot_multiply_a_small_file() {
    let wide =
        format!("openapi: 3.0.0\na: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(10_000));
    assert!(refusal(&wide).contains("aliases expand too far"));
    let levels = (1..12)
        .map(|level| format!("l{level}: &l{level} [{}]\n", format!("*l{},", level - 1).repeat(9)));
    assert!(
        refusal(&format!("l0: &l0 x\n{}", levels.collect::<String>())).contains("not valid YAML")
    );
}

#[test]
fn shared_parts_cannot_multiply_a_small_file() {
    let paths: Value =
        (0..2000).map(|it| (format!("/p{it}"), json!({"$ref": "#/x-item"}))).collect();
    let item = json!({"get": {"description": "x".repeat(1 << 20)}});
    assert!(
        refusal(&json!({"openapi": "3.0.0", "paths": paths, "x-item": item}).to_string())
            .contains("limit on memory")
    );
}

#[test]
fn yaml_merges_are_read() {
    let import = import(&format!(
        "x-base: &base {{summary: Shared}}\n{}",
        openapi("  /things: {get: {<<: *base}}")
    ));
    assert_eq!(import.manifest.commands[0].summary, "Shared");
}

#[test]
fn reference_cycles_end() {
    let import = import(&format!(
        "{}
components:
  parameters: {{P: {{$ref: '#/components/parameters/P'}}}}
  schemas:
    A: {{$ref: '#/components/schemas/B'}}
    B: {{oneOf: [{{$ref: '#/components/schemas/A'}}, {{allOf: [{{$ref: '#/components/schemas/B'}}]}}]}}",
        openapi(
            "
  /things:
    get: {parameters: [{$ref: '#/components/parameters/P'}]}
    post: {requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/A'}}}}}"
        )
    ));
    assert_eq!(import.skipped[0].reason, "its references go round in a circle");
    assert_eq!(harness(&import).run("things create --input-example").code, 0);
    assert!(
        render::typescript(&import.manifest).is_ok() && render::python(&import.manifest).is_ok()
    );
}

/// Any JSON, made mostly of the words that documents use.
fn wreckage() -> impl Strategy<Value = Value> {
    let word = "(get|post|parameters|name|in|path|query|header|body|formData|schema|\\$ref|#/paths|type|array|object|file|items|\
                properties|enum|allOf|oneOf|required|requestBody|content|application/json|multipart/form-data|responses|200|\
                tags|operationId|servers|url|security|style|example|default|id|\\{id\\}|é| |)";
    let leaf = prop_oneof![
        word.prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        (-2..3).prop_map(Value::from),
        Just(Value::Null)
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((word, inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

fn places(value: &Value, pointer: &str, found: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, it)| (key.replace('/', "~1"), it)).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, it)| (index.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    for (step, child) in children {
        found.push(format!("{pointer}/{step}"));
        places(child, &format!("{pointer}/{step}"), found);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 400, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_document_is_refused_or_gives_a_sound_cli(damage in prop::collection::vec((any::<prop::sample::Index>(), wreckage()), 1..5)) {
        let mut document: Value = yaml_serde::from_str(include_str!("../fixtures/shop.yaml")).unwrap();
        for (place, junk) in damage {
            let mut found = Vec::new();
            places(&document, "", &mut found);
            *document.pointer_mut(place.get::<String>(&found)).unwrap() = junk;
        }
        if let Ok(import) = Importer::new("shop", &Settings::default()).import(&document.to_string()) {
            cli(&import.manifest).check().unwrap();
            prop_assert!(render::typescript(&import.manifest).is_ok() && render::python(&import.manifest).is_ok());
        }
    }
}
