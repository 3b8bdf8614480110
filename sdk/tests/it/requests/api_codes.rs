//! The API's own code for an error.

use agent_cli_sdk::manifest::ErrorRule;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

/// Show an index.
#[command(get = "/index")]
struct Get {
    /// Opens it.
    #[arg(sensitive)]
    pin: Option<String>,
}

fn answering(cli: Cli, status: u16, media_type: &'static str, body: &'static str) -> Harness {
    Harness::new(cli).mock(move |_| Ok(reply(status, &[("content-type", media_type)], body)))
}

fn not_found(body: &'static str) -> Harness {
    answering(shop(commands![Get]), 404, "application/json", body)
}

#[test]
fn a_code_is_found_in_the_common_shapes() {
    for (body, code) in [
        (
            r#"{"message":"No","code":"index_not_found","type":"invalid_request"}"#,
            "index_not_found",
        ),
        (r#"{"error":{"type":"invalid_request_error","code":"missing"}}"#, "missing"),
        (r#"{"errors":[{"code":"E12","title":"No"},{"code":"E13"}]}"#, "E12"),
        (r#"{"errors":[{"message":"No","extensions":{"code":"GONE"}}]}"#, "GONE"),
        (r#"{"type":"https://api.test/gone","title":"No"}"#, "https://api.test/gone"),
        (r#"{"error":"invalid_grant","error_description":"It is old"}"#, "invalid_grant"),
        (r#"{"error":{"code":404,"message":"No","status":"NOT_FOUND"}}"#, "NOT_FOUND"),
        (r#"{"kind":"Status","reason":"NotFound","code":404}"#, "NotFound"),
        (r#"{"code":20404,"status":404}"#, "20404"),
        (r#"{"errorCode":"E0000007"}"#, "E0000007"),
        ("<Error><Code>NoSuchKey</Code><Message>No</Message></Error>", "NoSuchKey"),
    ] {
        let error = not_found(body).run("get").error();
        assert_eq!((&error["api_code"], &error["code"]), (&json!(code), &json!(404)), "{body}");
    }
    let labelled = r#"{"type":"/problems/gone"}"#;
    let cli = answering(shop(commands![Get]), 404, "application/problem+json", labelled);
    assert_eq!(cli.run("get").error()["api_code"], "/problems/gone");
}

#[test]
fn a_message_or_the_status_is_no_code() {
    for body in [
        r#"{"error":"No such index"}"#,
        r#"{"code":"404","message":"No"}"#,
        r#"{"code":0,"error":""}"#,
        r#"{"type":"about:blank","title":"No"}"#,
        r#"{"type":"error","message":"No"}"#,
        "gone",
    ] {
        assert_eq!(not_found(body).run("get").error().get("api_code"), None, "{body}");
    }
}

#[test]
fn a_pointer_names_the_code_also_of_an_error_inside_a_success() {
    let body = r#"{"ok":false,"code":"other","fault":{"id":"out of stock"}}"#;
    for status in [200, 409] {
        let cli = shop(commands![Get]).error_rule(ErrorRule::at("/ok").is(false));
        let cli = answering(cli.api_code("/fault/id"), status, "application/json", body);
        assert_eq!(cli.run("get").error()["api_code"], "out of stock");
    }
    assert!(shop(commands![]).api_code("fault.id").check().is_err());
}

#[test]
fn a_code_is_shown_in_text_and_redacted() {
    let cli = not_found(r#"{"message":"No","code":"bad_pin:swordfish"}"#);
    let stderr = cli.run("get --pin swordfish --no-json").stderr;
    assert!(stderr.contains("code: bad_pin:[REDACTED]\n"), "{stderr}");
}

/// Say whether the index exists.
#[command(effect = "read")]
struct Exists;

impl Run for Exists {
    type Output = bool;

    async fn run(self, cx: &Context) -> Result<bool> {
        match cx.get("/index").send().await {
            Err(error) if error.get_api_code() == Some("index_not_found") => Ok(false),
            result => result.map(|()| true),
        }
    }
}

#[test]
fn a_handler_matches_on_the_code() {
    let exists = |body| answering(shop(commands![Exists]), 404, "text/plain", body).run("exists");
    assert_eq!(exists(r#"{"code":"index_not_found"}"#).data(), false);
    failure(&exists(r#"{"code":"no_route"}"#), 1, "not_found");
}
