//! A document behind a login.

use agent_cli_sdk::serde_json::json;
use agent_cli_testkit::serve;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, Redirect};
use axum::routing::get;
use axum::{Json, Router};

use crate::support::{read, tool};

const DOCUMENT: &str = "openapi: 3.0.0\npaths: {/things: {get: {}}}";
const FLAG: &str = "--document-header 'X-Pass: open-sesame'";

async fn guarded(headers: HeaderMap) -> (StatusCode, String) {
    match headers.get("x-pass").map(|it| it.to_str().unwrap()) {
        Some("open-sesame") => (StatusCode::OK, DOCUMENT.to_owned()),
        other => (
            StatusCode::UNAUTHORIZED,
            json!({"message": format!("{other:?} is wrong")}).to_string(),
        ),
    }
}

fn server() -> String {
    let elsewhere = serve(Router::new().fallback(guarded));
    serve(
        Router::new()
            .route("/doc", get(guarded))
            .route("/moved", get(Redirect::temporary("/doc")))
            .route("/away", get(Redirect::temporary(&elsewhere)))
            .route("/login", get(Html("<!DOCTYPE html><form>Sign in</form>")))
            .route("/things", get(async |headers: HeaderMap| Json(headers.contains_key("x-pass")))),
    )
}

#[test]
fn the_header_fetches_the_document_and_is_kept_nowhere() {
    let origin = server();
    let tool = tool();
    let new = tool.run(&format!("new shop --from {origin}/moved {FLAG} --debug"));
    assert_eq!(new.data()["commands"], 1);
    let preview = tool.run(&format!("import --dir shop {FLAG} --dry-run"));
    preview.data();
    let files = ["shop/agent-cli.toml", "shop/src/api.catalog"].map(|path| read(&tool, path));
    for text in [new.stdout, new.stderr, preview.stdout, preview.stderr].into_iter().chain(files) {
        assert!(!text.contains("sesame"), "{text}");
    }
    assert_eq!(tool.run(&format!("run {origin}/doc {FLAG} -- things list")).data(), false);
    tool.env("AGENT_CLI_DOCUMENT_HEADER", "Accept: */*\nX-Pass: open-sesame\n")
        .run("import --dir shop")
        .data();
}

#[test]
fn it_does_not_follow_a_redirect_to_another_origin() {
    let error = tool().run(&format!("run {}/away {FLAG} -- commands", server())).error();
    assert_eq!(error["code"], 401);
    assert!(error["hint"].as_str().unwrap().contains("another origin"));
}

#[test]
fn a_refusal_or_a_login_page_names_the_way_on() {
    let origin = server();
    for path in ["doc", "login"] {
        let error = tool().run(&format!("new shop --from {origin}/{path}")).error();
        assert!(error["hint"].as_str().unwrap().contains("--document-header"), "{error}");
    }
    for header in ["X-Pass: wrong-sesame", "wrong-sesame"] {
        let run = tool()
            .env("AGENT_CLI_DOCUMENT_HEADER", header)
            .run(&format!("new shop --from {origin}/doc"));
        assert!(!run.error().to_string().contains("sesame"), "{run}");
    }
}
