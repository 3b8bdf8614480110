//! A tool's call loses no more than a command line does.

use std::fs;

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::serve;
use axum::Router;
use axum::routing::post;

use super::client::Client;
use super::probe;

/// On stdio and over HTTP, with an API that answers with what it was sent.
fn clients() -> [Client; 2] {
    let param = json!({"name": "n", "flag": "n", "in": "body", "schema": {"type": "number"}});
    let echo =
        json!({"name": "echo", "params": [param], "route": {"method": "POST", "path": "/echo"}});
    let header = json!({"format": 1, "name": "notes", "version": "1", "env_prefix": "NOTES_"});
    let api = Router::new()
        .route("/echo", post(async |body: String| ([("content-type", "application/json")], body)));
    let sandbox = probe()
        .env("NOTES_BASE_URL", serve(api))
        .env("CATALOG", format!("agent-cli\t{header}\ncommand /echo\t{echo}\n"));
    [Client::connect(&sandbox, ""), Client::http(&sandbox, "")]
}

fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

#[test]
fn digits_are_sent_as_written_and_are_never_rounded_on_the_way_back() {
    for mut client in clients() {
        for (digits, has_structure) in [("0.00000001", true), ("123456789012345.123456", false)] {
            for written in [digits.to_owned(), format!("\"{digits}\"")] {
                let result = client.call_verbatim("echo", &format!(r#"{{"n": {written}}}"#));
                assert!(text(&result).contains(&format!(r#""data":{{"n":{digits}}}"#)), "{result}");
                assert_eq!(result.get("structuredContent").is_some(), has_structure);
            }
        }
    }
}

#[test]
fn a_30_digit_integer_and_a_repeated_key_are_refused() {
    for mut client in clients() {
        for (arguments, cause) in [
            (r#"{"n":123456789012345678901234567890}"#, "does not fit 64 bits"),
            (r#"{"n":1,"n":2}"#, "duplicate key `n`"),
        ] {
            let result = client.call_verbatim("echo", arguments);
            assert!(result["isError"] == true && text(&result).contains(cause), "{result}");
        }
    }
}

#[test]
fn replacing_a_file_needs_yes_and_stdout_is_out_of_reach() {
    let sandbox = probe();
    let mut client = Client::connect(&sandbox, "");
    fs::write(sandbox.path("mine"), "precious").unwrap();

    let refused = client.call("files_save", json!({"output_file": "mine"}));
    assert_eq!(refused["error"]["type"], "confirmation");
    assert_eq!(fs::read_to_string(sandbox.path("mine")).unwrap(), "precious");
    assert_eq!(client.call("files_save", json!({"output_file": "mine", "yes": true}))["ok"], true);
    assert_eq!(fs::read_to_string(sandbox.path("mine")).unwrap(), "the archive");
    assert_eq!(
        client.call("files_save", json!({"output_file": "-"}))["error"]["param"],
        "output_file"
    );
}
