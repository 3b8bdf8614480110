//! Aliases, surfaces, `meta`, nested fields and the API's code, as the import settings say them.

use agent_cli_codegen::import::{Importer, Settings, to_rust};
use agent_cli_sdk::serde_json::json;

use crate::support::{harness, import_with, openapi, preview};

const SETTINGS: &str = r#"
    api_code = "/fault"
    [[commands]]
    match = "GET /orders"
    alias = "ls"
    hidden = true
    surfaces = ["sdk", "cli"]
    data = "/items"
    meta = { due = "/stats/due" }
    [[commands]]
    match = "POST /orders"
    task = { id = "/job", poll = "/jobs/{task}", error = "/why", people_wait = true }
    [[params]]
    match = "city"
    send_as = "/to/city"
"#;

fn document() -> String {
    openapi(
        "
  /orders:
    get: {operationId: listOrders}
    post:
      operationId: createOrder
      requestBody:
        content:
          application/json:
            schema: {properties: {city: {type: string}, zip: {type: string}, /a/b: {type: string}}}",
    )
}

#[test]
fn the_settings_say_what_the_attributes_can() {
    let shop = harness(&import_with(&document(), SETTINGS))
        .on("GET /orders", 200, json!({"items": [], "stats": {"due": 2}}))
        .on("POST /orders", 409, json!({"fault": "twice"}));
    assert_eq!(shop.run("orders ls").envelope()["meta"]["due"], 2);
    assert!(!shop.run("orders --help").stdout.contains("list"));
    assert_eq!(shop.run("orders create --zip 1").error()["api_code"], "twice");
    let body = preview(&shop, r#"orders create --city Oslo --input '{"/a/b":"x"}'"#)["body"].take();
    assert_eq!(body, json!({"/a/b": "x", "to": {"city": "Oslo"}}));
}

#[test]
fn a_struct_keeps_them() {
    let manifest = import_with(&document(), SETTINGS).manifest;
    let source = |name| to_rust(manifest.command(name).unwrap(), &manifest.types).unwrap().source;
    let both = source("orders list") + &source("orders create");
    for option in [
        r#"alias = "ls""#,
        "hidden",
        "surfaces(cli, sdk)",
        r#"meta(due = "/stats/due")"#,
        r#"error = "/why", people_wait)"#,
        r#"body = "/to/city""#,
    ] {
        assert!(both.contains(option), "no {option} in {both}");
    }
}

#[test]
fn a_key_that_cannot_work_is_an_error() {
    let list = "[[commands]]\nmatch = 'GET /orders'\n";
    for (settings, expected) in [
        (format!("{list}alias = 'create'"), "is taken by `orders create`"),
        (format!("{list}surfaces = []"), "`surfaces` is empty"),
        (format!("{list}surfaces = ['skill']"), "needs `cli`"),
        (format!("{list}meta = {{ count = '/n' }}"), "`meta.count` is the framework's"),
        (format!("{list}meta = {{ due = 'due' }}"), "`meta.due` is a JSON pointer"),
        (format!("{list}meta = {{ 'a b' = '/n' }}"), "a key of `meta` is a word"),
        (format!("{list}returns = 'stream'\nmeta = {{ due = '/n' }}"), "needs one JSON response"),
        ("api_code = 'fault'".to_owned(), "`api_code` is a JSON pointer"),
        ("[[params]]\nmatch = 'city'\nsend_as = '/zip/city'".to_owned(), "`zip` is sent in that"),
    ] {
        let settings: Settings = settings.parse().unwrap();
        let error = Importer::new("shop", &settings).import(&document()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
