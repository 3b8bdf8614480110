//! Messages that cannot be read, loose `null`s, and streams that do not end well.

use std::io;
use std::time::Duration;

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::serve;
use axum::response::sse::{Event, Sse};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};

use super::client::{Client, TOKEN, bearer};
use super::probe;

#[test]
fn a_message_that_cannot_be_read_gets_an_error_with_its_id() {
    let call =
        |params| format!(r#"{{"jsonrpc":"2.0","method":"tools/call","params":{params},"id":9}}"#);
    let cases = [
        (call(r#"{"name":"notes_get","arguments":{"id":"\ud800"}}"#), json!(9)),
        (call(r#"{"name":"notes_get","_meta":{"n":1e999}}"#), json!(9)),
        ("not json".to_owned(), Value::Null),
    ];
    let (mut local, remote) = (Client::connect(&probe(), ""), Client::http(&probe(), ""));
    for (message, id) in cases {
        local.send_text(&message, true);
        let (status, body) = remote.post(&["Host: localhost", &bearer(TOKEN)], &message);
        assert_eq!(status, 400);
        for reply in [local.receive(), body.parse().unwrap()] {
            assert_eq!((&reply["error"]["code"], &reply["id"]), (&json!(-32700), &id), "{reply}");
        }
    }
    assert_eq!(local.call("notes_get", json!({"id": "1"}))["ok"], true);
}

#[test]
fn null_is_sent_only_where_the_api_takes_it() {
    let header = json!({"format": 1, "name": "notes", "version": "1.0.0", "env_prefix": "NOTES_"});
    let mut catalog = format!("agent-cli\t{header}\n");
    let param =
        |name, kind| json!({"name": name, "flag": name, "in": "body", "schema": {"type": kind}});
    let params = [param("due", json!(["string", "null"])), param("title", json!("string"))];
    for method in ["PATCH", "POST"] {
        let name = method.to_lowercase();
        let route = json!({"method": method, "path": "/echo"});
        let command = json!({"name": name, "effect": "write", "imported": true, "route": route, "params": params});
        catalog += &format!("command /{name}\t{command}\n");
    }
    let echo = async |body: Json<Value>| body;
    let api = serve(Router::new().route("/echo", post(echo).patch(echo)));
    let mut client =
        Client::connect(&probe().env("CATALOG", catalog).env("NOTES_BASE_URL", api), "");
    for tool in ["patch", "post"] {
        let sent = client.call(tool, json!({"due": null, "title": null}));
        assert_eq!(sent["data"], json!({"due": null}), "{sent}");
    }
}

#[test]
fn a_stream_that_goes_quiet_or_breaks_gives_its_records() {
    for pause in [Duration::from_millis(100), Duration::MAX] {
        let feed = move || async move {
            let records = stream::iter(["1", "2", "3"].map(|it| Ok(Event::default().data(it))));
            let end = async move {
                tokio::time::sleep(pause).await;
                Err(io::Error::other("broken"))
            };
            Sse::new(records.chain(stream::once(end)))
        };
        let sandbox = probe().env("NOTES_BASE_URL", serve(Router::new().route("/feed", get(feed))));
        let result = Client::connect(&sandbox, "--request-timeout 1").call("notes_tail", json!({}));
        let records = result.get("data").unwrap_or(&result["error"]["partial"]);
        assert_eq!(records, &json!([1, 2, 3]), "{result}");
    }
}
