//! Paging is detected from evidence, and never guessed.

use agent_cli_codegen::import::Import;
use agent_cli_sdk::serde_json::{Value, json};

use crate::support::{harness, import, openapi, warnings};

const LIST: &str = "{type: array, items: {properties: {id: {type: string}}}}";
const TEXT: &str = "{type: string}";
const COUNT: &str = "{type: integer}";

fn listing(parameters: &[(&str, &str)], response: &str, headers: &str) -> Import {
    let parameters: Vec<_> = parameters
        .iter()
        .map(|(name, schema)| format!("{{name: {name}, in: query, schema: {schema}}}"))
        .collect();
    let response = format!(
        "{{headers: {{{headers}}}, content: {{application/json: {{schema: {response}}}}}}}"
    );
    import(&openapi(&format!(
        "  /things:\n    get:\n      parameters: [{}]\n      responses: {{200: {response}}}",
        parameters.join(", ")
    )))
}

fn detected(parameters: &[(&str, &str)], fields: &str) -> Value {
    let import = listing(parameters, &format!("{{properties: {{items: {LIST}, {fields}}}}}"), "");
    json!(import.manifest.commands[0].route.as_ref().unwrap().paging)
}

#[test]
fn each_style_is_recognised() {
    let link = listing(&[], LIST, "Link: {}").manifest.commands.remove(0);
    assert_eq!(json!(link.route.unwrap().paging), json!({"by": "link"}));
    assert_eq!(
        detected(
            &[("pageToken", TEXT)],
            &format!("meta: {{properties: {{nextPageToken: {TEXT}}}}}")
        ),
        json!({"by": "cursor", "param": "pageToken", "next": "/meta/nextPageToken"})
    );
    assert_eq!(
        detected(&[], "next: {type: string, format: uri}"),
        json!({"by": "next_url", "next": "/next"})
    );
    assert_eq!(
        detected(&[("offset", COUNT), ("limit", COUNT)], &format!("total_count: {COUNT}")),
        json!({"by": "offset", "param": "offset", "total": "/total_count"})
    );
    assert_eq!(
        detected(&[("starting_after", TEXT)], "has_more: {type: boolean}"),
        json!({"by": "after", "param": "starting_after", "id": "/id", "has_more": "/has_more"})
    );
    assert_eq!(
        detected(&[("page", "{type: integer, default: 0}")], ""),
        json!({"by": "page", "param": "page", "first": 0})
    );
}

#[test]
fn what_is_unclear_is_not_paged() {
    assert_eq!(detected(&[("page", COUNT)], ""), Value::Null, "the first page could be 0 or 1");
    assert_eq!(
        detected(&[("cursor", TEXT)], &format!("cursor: {TEXT}")),
        Value::Null,
        "that could be an echo"
    );
    let with_more = format!("next_cursor: {TEXT}, included: {LIST}");
    assert_eq!(
        detected(&[("cursor", TEXT)], &with_more),
        Value::Null,
        "the second list would be lost"
    );

    let unclear = listing(&[("page", COUNT)], LIST, "");
    assert!(warnings(&unclear)[0].contains("seems to be paged"));
    let envelope = harness(&unclear)
        .on("GET /things", 200, json!([{"id": "a"}]))
        .run("things list")
        .envelope();
    assert_eq!(envelope["meta"], json!({"count": 1}));
}

#[test]
fn a_short_page_is_no_proof_of_the_end() {
    let shop = harness(&listing(
        &[("page", "{type: integer, default: 1}"), ("per_page", COUNT)],
        LIST,
        "",
    ))
    .on("GET /things", 200, json!([]))
    .on("GET /things?per_page=50", 200, json!([{"id": "a"}]))
    .on("GET /things?per_page=50&page=2", 200, json!([{"id": "b"}]));
    assert_eq!(
        shop.run("things list --per-page 50").envelope()["meta"]["pagination"]["complete"],
        false
    );
    assert_eq!(
        shop.run("things list --per-page 50 --all-pages").data(),
        json!([{"id": "a"}, {"id": "b"}])
    );
}
