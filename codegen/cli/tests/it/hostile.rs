//! Documents that are broken, or that mean harm.

use agent_cli_codegen::import::{Importer, Settings};
use agent_cli_codegen::render;
use agent_cli_sdk::serde_json::{Value, json};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{cli, harness, import, openapi, warnings};

fn refusal(document: &str) -> String {
    Importer::new("shop", &Settings::default()).import(document).unwrap_err().to_string()
}

#[test]
fn what_is_no_document_is_refused_with_its_cause() {
    assert!(
        refusal("{\"openapi\": \"3.0.0\",}").contains("not valid JSON: trailing comma at line 1")
    );
    assert!(refusal("a: [").contains("not valid YAML"));
    assert!(refusal("a: 1").contains("not an API description"));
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

/// 400 paths that are all `item`, beside the keys of `rest`.
fn repeating(item: &Value, mut rest: Value) -> Value {
    rest["openapi"] = "3.1.0".into();
    rest["paths"] = (0..400).map(|it| (format!("/p{it}"), item.clone())).collect();
    rest
}

fn taking(schema: &Value) -> Value {
    json!({"post": {"requestBody": {"required": true, "content": {"application/json": {"schema": schema}}}}})
}

#[test]
fn shared_parts_cannot_multiply_a_small_file() {
    let (big, shared) = ("x".repeat(1 << 20), json!({"$ref": "#/x"}));
    let field = |it: Value| repeating(&taking(&shared), json!({"x": {"properties": {"a": it}}}));
    let example = json!({"name": "a", "in": "query", "examples": {"a": shared}});
    let circle: Value = (0..500).map(|it| (format!("k{it}"), json!({"$ref": "#/y"}))).collect();
    let actions = vec![json!({"name": "a", "path": "/a"}); 400];
    for (case, document) in [
        ("description", repeating(&shared, json!({"x": {"get": {"description": big}}}))),
        ("default", field(json!({"default": big}))),
        ("enum", field(json!({"enum": [big]}))),
        ("pattern", field(json!({"type": "string", "pattern": big}))),
        ("key", field(json!({"properties": {&big: {}}}))),
        (
            "example",
            repeating(&json!({"get": {"parameters": [example]}}), json!({"x": {"value": big}})),
        ),
        ("scope", repeating(&json!({"get": {}}), json!({"security": [{"oauth": [big]}]}))),
        (
            "circle",
            repeating(&json!({"get": {}, "x": circle}), json!({"y": {"a": vec![0; 20_000]}})),
        ),
        ("header", json!({"server": {"headers": {"a": big}}, "actions": actions})),
        ("step", json!({"transforms": {"a": [{"select": [big]}]}, "actions": actions})),
    ] {
        let settings = Settings::default();
        let error = Importer::new("shop", &settings).import(&document.to_string()).err();
        assert!(error.is_some_and(|it| it.to_string().contains("limit on memory")), "{case}");
    }
}

#[test]
fn variables_cannot_multiply_an_address() {
    let url = format!("https://api.test/{}", "{v}".repeat(100));
    let server = json!({"url": url, "variables": {"v": {"default": "x".repeat(1000)}}});
    let import = import(&json!({"openapi": "3.1.0", "servers": [server]}).to_string());
    assert_eq!(warnings(&import).last().unwrap(), "The document names no server; set `base_url`");
}

/// A CLI whose `things create --a` takes the first of `types`, which refer to each other by index.
fn with_types(types: Vec<Value>) -> agent_cli_sdk::testing::Harness {
    let body = json!({"properties": {"a": {"$ref": "#/x/0"}}, "required": ["a"]});
    let document = json!({"openapi": "3.1.0", "paths": {"/things": taking(&body)}, "x": types});
    harness(&import(&document.to_string()))
}

#[test]
fn the_example_of_a_type_that_multiplies_is_cut_short() {
    let keys: Vec<_> = (0..200).map(|it| format!("k{it}")).collect();
    let fields: Value = keys.iter().map(|key| (key, json!({"$ref": "#/x/0"}))).collect();
    let shop = with_types(vec![json!({"properties": fields, "required": keys})]);
    let run = shop.run("things create --input-example");
    assert!(run.data()["example"]["a"].is_object() && run.stdout.len() < 1 << 20);
}

#[test]
fn a_check_against_choices_that_multiply_ends() {
    let level = |next: usize| {
        let next = json!({"$ref": format!("#/x/{next}")});
        json!({"oneOf": [next, {"type": "integer"}, next]})
    };
    let shop = with_types((1..60).map(level).chain([json!({"type": "string"})]).collect());
    assert_eq!(shop.run("things create --input '{\"a\":{}}' --dry-run").error()["param"], "a");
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

#[test]
fn an_address_that_cannot_be_called_is_not_taken() {
    for url in ["httpx", "https://a b", "https://:secret@api.test"] {
        let actions = json!([{"name": "a"}, {"name": "b", "url": format!("{url}/b")}]);
        let paths =
            json!({"/a": {"get": {}}, "/b": {"get": {"servers": [{"url": format!("{url}2/b")}]}}});
        for document in [
            json!({"server": {"url": url}, "actions": actions}),
            json!({"openapi": "3.1.0", "servers": [{"url": url}], "paths": paths}),
        ] {
            let import = import(&document.to_string());
            assert_eq!((import.manifest.base_url, import.skipped.len()), (None, 1), "{document}");
        }
    }
}

#[test]
fn operations_on_one_endpoint_keep_their_names() {
    let document = openapi("  /things#a: {get: {}}\n  /things#b: {get: {}}");
    let (first, settings) = (import(&document).manifest, Settings::default());
    let again = Importer::new("shop", &settings).previous(&first).import(&document).unwrap();
    assert_eq!(again.manifest, first);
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
