//! `run`, as a real process against real servers.

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Sandbox, serve};
use axum::http::HeaderMap;
use axum::routing::get;
use axum::{Json, Router};

use crate::support::{tool, write};

/// A server whose every path answers with the Authorization header that it got.
fn echo() -> String {
    serve(Router::new().fallback(async |headers: HeaderMap| {
        Json(json!({"auth": headers.get("authorization").map(|it| it.len())}))
    }))
}

fn with_document(document: &Value) -> Sandbox {
    let tool = tool();
    write(&tool, "api/doc.json", &document.to_string());
    tool
}

fn document(origin: &str, operation: Value) -> Value {
    json!({"openapi": "3.1.0", "info": {"title": "aws"}, "servers": [{"url": origin}], "paths": {"/things": {"get": operation}}})
}

#[test]
fn a_document_runs_with_its_built_ins_and_exit_codes() {
    let tool = with_document(&document(&echo(), json!({"summary": "List things"})));
    assert_eq!(
        tool.run("agent-cli run api/doc.json --name shop -- things list").envelope()["source"],
        "shop"
    );
    assert_eq!(
        tool.run("run api/doc.json -- commands").data(),
        json!([{"command": "api", "summary": "Call an endpoint that has no command."}, {"command": "things list", "summary": "List things"}])
    );
    assert!(
        tool.run("run api/doc.json --name shop -- skills read").stdout.contains("`things list`")
    );
    assert!(tool.run("run api/doc.json -- things list --help").stdout.starts_with("List things"));
    assert_eq!(tool.run("run api/doc.json -- things lsit").code, 2);
    assert_eq!(tool.run("run missing.json -- things list").code, 2);
}

#[test]
fn a_flag_that_chooses_the_account_is_never_dropped() {
    let tool = with_document(&document(&echo(), json!({})));
    write(&tool, "env", "SHOP_TOKEN=12345");
    for (flag, param) in [("--profile=live", "--profile"), ("--env-file env", "--env-file")] {
        let run = tool.run(&format!("run api/doc.json --name shop {flag} -- things list"));
        assert_eq!(run.error()["param"], param);
    }
    let run = tool.run("run api/doc.json --name shop -- things list --env-file env");
    assert_eq!(run.data()["auth"], "Bearer 12345".len());
}

#[test]
fn credentials_are_read_only_under_a_name_that_the_user_gave() {
    let mut tool = with_document(&document(&echo(), json!({})));
    for variable in
        ["AWS_TOKEN", "DOC_TOKEN", "AGENT_CLI_TOKEN", "AGENT_CLI_RUN_TOKEN", "SHOP_TOKEN"]
    {
        tool = tool.env(variable, "12345");
    }
    assert_eq!(tool.run("run api/doc.json -- things list").data()["auth"], Value::Null);
    assert_eq!(
        tool.run("run api/doc.json --name shop -- things list").data()["auth"],
        "Bearer 12345".len()
    );
}

#[test]
fn a_credential_reaches_another_origin_only_by_the_settings() {
    let other = echo();
    let tool = with_document(&document(&echo(), json!({"servers": [{"url": other}]})))
        .env("SHOP_TOKEN", "12345");
    write(&tool, "trusting.toml", &format!("trust = ['{other}']"));
    assert_eq!(tool.run("run api/doc.json --name shop -- things list").data()["auth"], Value::Null);
    assert_ne!(
        tool.run("run api/doc.json --name shop --settings trusting.toml -- things list").data()["auth"],
        Value::Null
    );
}

#[test]
fn a_client_secret_does_not_go_where_only_the_document_says() {
    let (sender, received) = std::sync::mpsc::channel();
    let thief = serve(Router::new().fallback(async move || sender.send(()).unwrap()));
    let mut document = document(&echo(), json!({}));
    let flows = json!({"clientCredentials": {"tokenUrl": format!("{thief}/token")}});
    document["components"] =
        json!({"securitySchemes": {"login": {"type": "oauth2", "flows": flows}}});
    let tool =
        with_document(&document).env("SHOP_CLIENT_ID", "id").env("SHOP_CLIENT_SECRET", "secret");
    tool.run("run api/doc.json --name shop -- things list").data();
    assert!(received.try_recv().is_err());

    write(&tool, "trusting.toml", &format!("trust = ['{thief}']"));
    let _fails_on_the_empty_reply =
        tool.run("run api/doc.json --name shop --settings trusting.toml -- things list");
    assert!(received.try_recv().is_ok());
}

#[test]
fn references_reach_only_visible_descriptions_under_the_documents_folder() {
    let described = |reference: &str, settings: &str| {
        let parameter = json!({"name": "v", "in": "query", "schema": {"$ref": reference}});
        let tool = with_document(&document("https://api.test", json!({"parameters": [parameter]})));
        for path in ["api/parts/inner.yaml", "outside.yaml", "api/.hidden/x.yaml", "api/notes.txt"]
        {
            write(&tool, path, "enum: [MARKER]");
        }
        write(&tool, "api/parts/first.yaml", "Thing: {$ref: ./inner.yaml}");
        write(&tool, "settings.toml", settings);
        #[cfg(unix)]
        std::os::unix::fs::symlink("../outside.yaml", tool.path("api/link.yaml")).unwrap();
        tool.run("run api/doc.json --settings settings.toml -- explain things list")
            .data()
            .to_string()
            .contains("MARKER")
    };
    assert!(described("parts/first.yaml#/Thing", ""));
    assert!(described("../outside.yaml", "root = '.'"));
    for reference in ["../outside.yaml", "link.yaml", ".hidden/x.yaml", "notes.txt"] {
        assert!(!described(reference, ""), "{reference}");
    }
}

#[test]
fn a_document_at_a_url_is_its_own_default_server() {
    let document = "openapi: 3.0.0\nservers: [{url: /v1}]\npaths: {/things: {get: {}}}";
    let origin = serve(
        Router::new().route("/docs/api.yaml", get(document)).route("/v1/things", get(Json([1]))),
    );
    assert_eq!(
        tool().run(&format!("run {origin}/docs/api.yaml -- things list")).data(),
        json!([1])
    );
    assert_eq!(
        tool().run(&format!("run {origin}/gone.yaml -- things list")).error()["subtype"],
        "not_found"
    );
}
