//! The ways in which a document can be written, none of which loses an operation.

use agent_cli_codegen::import::{Import, Importer, Settings};
use agent_cli_sdk::serde_json::json;

use crate::support::{harness, import, names, openapi, preview, warnings};

fn refusal(document: &str) -> String {
    Importer::new("shop", &Settings::default()).import(document).unwrap_err().to_string()
}

/// Each command's endpoint and arguments.
fn signatures(import: &Import) -> Vec<String> {
    let signature = |command: &agent_cli_codegen::manifest::Command| {
        let params: String = command.params.iter().map(|it| format!(" {}", it.name)).collect();
        command.route.as_ref().unwrap().endpoint() + &params
    };
    let mut signatures: Vec<_> = import.manifest.commands.iter().map(signature).collect();
    signatures.sort();
    signatures
}

#[test]
fn an_operation_by_reference_is_the_same_as_one_written_out() {
    let operation = "{operationId: destroyByTag, tags: [machines], security: [{key: []}], \
        servers: [{url: 'https://vms.test'}], parameters: [{in: query, name: tag, required: true}]}";
    let rest = "  /disks: {get: {tags: [disks], security: []}}
components: {securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}}";
    let written = import(&openapi(&format!("  /vms: {{delete: {operation}}}\n{rest}")));
    let referred = import(&openapi(&format!(
        "  /vms: {{delete: {{$ref: '#/x-a'}}}}\n{rest}\nx-a: {{$ref: '#/x-b'}}\nx-b: {operation}"
    )));
    assert_eq!(referred.manifest, written.manifest);
    assert_eq!(signatures(&referred), ["DELETE /vms tag", "GET /disks"]);
}

#[test]
fn the_keys_beside_a_reference_count() {
    let import = import(&openapi(
        "
  /vms:
    $ref: '#/x-item'
    parameters: [{in: query, name: zone}]
    get: {summary: Mine, parameters: [{in: query, name: mine}]}
    delete: {$ref: '#/x-operation', parameters: [{in: query, name: force}]}
x-item: {parameters: [{in: query, name: org}], get: {$ref: '#/x-operation'}}
x-operation: {summary: Shared, parameters: [{in: query, name: tag}]}",
    ));
    assert_eq!(
        signatures(&import),
        ["DELETE /vms org zone tag force", "GET /vms org zone tag mine"]
    );
    let summaries: Vec<_> = import.manifest.commands.iter().map(|it| &it.summary).collect();
    assert_eq!(summaries, ["Shared", "Mine"]);
}

#[test]
fn paths_may_be_spread_over_files() {
    let files = |path: &str| match path {
        "paths.yaml" => {
            Ok("/vms: {delete: {$ref: 'ops/destroy.yaml'}, get: {$ref: gone.yaml}}".into())
        }
        "ops/destroy.yaml" => Ok("parameters: [{$ref: 'tag.yaml'}]".into()),
        "ops/tag.yaml" => Ok("{\"in\": \"query\", \"name\": \"tag\"}".into()),
        _ => Err("there is none".to_owned()),
    };
    let settings = Settings::default();
    let importer = Importer::new("shop", &settings).files(&files);
    let import = importer.import(&openapi("  $ref: paths.yaml")).unwrap();
    assert_eq!(signatures(&import), ["DELETE /vms tag"]);
    assert_eq!(import.skipped[0].name, "GET /vms");
}

#[test]
fn azures_extra_paths_are_imported() {
    let import = import(&openapi(
        "
  /items: {get: {operationId: listItems}}
x-ms-paths:
  /items?path={path}: {get: {operationId: find, parameters: [{name: path, in: query, required: true}]}}
  /items?_overload=x&comp=stats&kind=a:
    get: {operationId: stats, parameters: [{name: kind, in: query, required: true}]}",
    ));
    assert_eq!(names(&import), ["items find", "items list", "items stats"]);
    let shop = harness(&import);
    assert_eq!(preview(&shop, "items find --path a")["url"], "https://api.test/items?path=a");
    let url = "https://api.test/items?comp=stats&kind=a";
    assert_eq!(preview(&shop, "items stats --kind a")["url"], url);
}

#[test]
fn a_path_or_a_method_that_comes_twice_loses_no_operation() {
    let paths = r#""paths": {
        "/vms": {"get": {}},
        "/vms": {"post": {"parameters": [{"in": "query", "name": "a"}]}, "post": {}},
        "/vms": {"parameters": [{"in": "query", "name": "tag"}], "delete": {}}},
      "paths": {"/vms": {"put": {}}, "/disks": {"get": {}}, "/disks": {"get": {}}}"#;
    let json =
        format!(r#"{{"openapi": "3.1.0", "servers": [{{"url": "https://a.test"}}], {paths}}}"#);
    for document in [format!("# YAML\n{json}"), json] {
        let import = import(&document);
        let expected =
            ["DELETE /vms tag", "GET /disks", "GET /vms", "POST /vms", "POST /vms a", "PUT /vms"];
        assert_eq!(signatures(&import), expected);
        assert!(names(&import).contains(&"vms delete"));
    }
}

#[test]
fn any_other_key_that_comes_twice_is_reported() {
    let import = import(&openapi("  /vms: {get: {summary: A, summary: B}}"));
    let expected = "The key `summary` comes twice under `get`, and only its later value is used";
    assert_eq!(warnings(&import), [expected]);
}

#[test]
fn text_in_yaml_is_only_text() {
    let tab = import(&openapi("  /a:\n    get:\n      summary: |-\n        \t\n        Tabbed"));
    assert_eq!(tab.manifest.commands[0].summary, "Tabbed");

    let ranges: String = (0..2100).map(|it| format!("x-{it}: A number in [0, 1)\n")).collect();
    assert_eq!(signatures(&import(&(ranges + &openapi("  /vms: {get: {}}")))), ["GET /vms"]);
}

#[test]
fn yaml_scalars_have_the_types_of_the_core_schema() {
    let values =
        "[1, -2, +3, 0x1F, 1.5, 1e3, 007, 1_000, 1.2.3, True, no, '4', !!str 5, 2024-01-01, inf]";
    let import = import(&openapi(&format!(
        "  /vms: {{get: {{parameters: [{{in: query, name: a, example: {values}, schema: {{}}}}]}}}}\n---"
    )));
    let expected = json!([
        1,
        -2,
        3,
        31,
        1.5,
        1000.0,
        "007",
        "1_000",
        "1.2.3",
        true,
        "no",
        "4",
        "5",
        "2024-01-01",
        "inf"
    ]);
    assert_eq!(import.manifest.commands[0].params[0].schema.examples, [expected]);
}

#[test]
fn yaml_that_nests_too_deep_is_refused() {
    let hidden_in_quotes = format!("a: {}", "[']',".repeat(1_000_000));
    assert!(refusal(&hidden_in_quotes).contains("nests deeper"));
    assert!(refusal(&format!("{}a", "- ".repeat(200))).contains("nests deeper than 128 levels"));
    let by_aliases = (1..200).map(|it| format!("l{it}: &l{it} [*l{}]\n", it - 1));
    let by_aliases = format!("l0: &l0 x\n{}", by_aliases.collect::<String>());
    assert!(refusal(&by_aliases).ends_with("nests deeper than 128 levels at line 129"));
    assert!(refusal("a: &a [*a]").contains("not valid YAML"));
    assert!(refusal("a: 1\n---\nb: 2").contains("second document"));
}

#[test]
fn another_format_is_named_with_the_way_on() {
    for (text, expected) in [
        (r#"{"info": {"_postman_id": "1"}, "item": []}"#, "Postman collection. Convert it"),
        (r#"{"kind": "discovery#restDescription", "discoveryVersion": "v1"}"#, "Google Discovery"),
        (r#"{"smithy": "2.0", "shapes": {}}"#, "Smithy model. Convert it"),
        ("$version: \"2\"\nnamespace shop\n\n@readonly\noperation Get {}", "Smithy model"),
        ("# Shop\ntype Query {\n  order(id: ID!): Order\n  all: [Order]\n}", "GraphQL schema"),
        (r#"{"data": {"__schema": {"types": []}}}"#, "GraphQL schema"),
        ("syntax = \"proto3\";\npackage shop;", "Protocol Buffers"),
        ("asyncapi: 3.0.0\nchannels: {}", "AsyncAPI document"),
        ("#%RAML 1.0\ntitle: Shop\n/orders:\n  get: !include get.raml", "RAML document"),
        (r#"{"log": {"version": "1.2", "entries": []}}"#, "HAR recording"),
        ("overlay: 1.0.0\nactions: []", "under `overlays`"),
        ("\u{feff}\n<!DOCTYPE html>\n<title>Sign in: Shop: now</title>", "HTML page"),
        ("<?xml version=\"1.0\"?><definitions/>", "WSDL"),
        ("openapi: 3.1.0\ninfo: [\ntype Query {", "not valid YAML"),
    ] {
        assert!(refusal(text).contains(expected), "{text}: {}", refusal(text));
    }
}
