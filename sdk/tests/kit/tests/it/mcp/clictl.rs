//! clictl's habits as an MCP client.

use agent_cli_sdk::serde_json::{Value, json};

use super::client::Client;
use super::probe;

fn replay(mut client: Client) {
    assert_eq!(client.initialize("2024-11-05")["protocolVersion"], "2024-11-05");
    client.notify("initialized", Value::Null);
    assert_eq!(client.request("ping", Value::Null)["result"], json!({}));

    // It reads these two keys into strings, and drops the whole list if it cannot.
    for tool in client.tools() {
        for property in tool["inputSchema"]["properties"].as_object().unwrap().values() {
            let keys = ["type", "default"].into_iter().filter_map(|key| property.get(key));
            keys.for_each(|value| assert!(value.is_string(), "{tool}"));
        }
    }

    let strings = json!({
        "title": "007", "stars": "5", "pinned": "true", "tags": r#"["a","b"]"#,
        "place": r#"{"shelf":2}"#, "dry_run": "false", "__json": "true", "__raw": "true",
    });
    let typed = json!({"title": "007", "stars": 5, "pinned": true, "tags": ["a", "b"], "place": {"shelf": 2}});
    assert_eq!(client.call("notes_add", strings)["data"], typed);
    assert_eq!(
        client.call("notes_add", json!({"title": "a", "tags": "b"}))["data"]["tags"],
        json!(["b"])
    );
    assert_eq!(client.call("notes_list", Value::Null)["meta"]["count"], 1);
    assert_eq!(client.call("notes_list", json!({"max_items": "2"}))["meta"]["count"], 2);
    assert_eq!(client.call("notes_delete", json!({"id": "1", "yes": "true"}))["data"], "deleted");

    let long = client.request(
        "tools/call",
        json!({"name": "notes_get", "arguments": {"id": "long", "max_bytes": "2000000"}}),
    );
    assert!((600_000..1 << 20).contains(&long.to_string().len()), "it must fit a line of 1 MiB");
}

#[test]
fn on_stdio() {
    replay(Client::stdio(&probe(), ""));
}

#[test]
fn over_http_with_no_accept_header() {
    replay(Client::http(&probe(), ""));
}

#[test]
fn its_spec_shows_the_shape_of_a_nested_argument() {
    let sandbox = probe();
    sandbox.run("codegen --lang clictl --out specs").data();
    let spec = std::fs::read_to_string(sandbox.path("specs/n/notes/notes.yaml")).unwrap();
    assert!(spec.contains(r#"example: "{\"shelf\":1}""#), "{spec}");
}
