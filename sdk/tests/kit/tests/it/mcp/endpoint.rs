//! What `--http` lets in, and what it keeps out.

use agent_cli_sdk::serde_json::json;

use super::client::{Client, TOKEN, bearer};
use super::probe;

fn status(client: &Client, headers: &[&str]) -> u16 {
    client.post(headers, &json!({"jsonrpc": "2.0", "id": 1, "method": "ping"})).0
}

#[test]
fn it_does_not_start_without_a_token() {
    for blank in ["", " \n"] {
        let error = probe().env("NOTES_MCP_TOKEN", blank).run("mcp serve --http 0").error();
        assert_eq!(error["message"], "--http needs NOTES_MCP_TOKEN");
    }
}

#[test]
fn a_bare_port_is_on_loopback_and_a_busy_one_is_an_error() {
    let client = Client::http(&probe(), "");
    let port = client.address.as_ref().unwrap().strip_prefix("127.0.0.1:").unwrap();
    assert_eq!(probe().run(&format!("mcp serve --http {port}")).error()["param"], "--http");
}

#[test]
fn only_its_own_token_gets_in() {
    let client = Client::http(&probe(), "");
    assert_eq!(status(&client, &["Host: localhost", &bearer(TOKEN)]), 200);
    assert_eq!(status(&client, &["Host: localhost"]), 401);
    for wrong in ["", "api-secret", &TOKEN[1..]] {
        assert_eq!(status(&client, &["Host: localhost", &bearer(wrong)]), 401);
    }
}

#[test]
fn other_hosts_and_all_origins_must_be_allowed() {
    let token = &bearer(TOKEN);
    let by_name = ["Host: mcp.example.com", token];
    let from_page = ["Host: localhost", "Origin: https://app.example.com", token];
    let strict = Client::http(&probe(), "");
    assert_eq!([status(&strict, &by_name), status(&strict, &from_page)], [403, 403]);

    let open = Client::http(
        &probe(),
        "--allow-host mcp.example.com --allow-origin https://app.example.com",
    );
    assert_eq!([status(&open, &by_name), status(&open, &from_page)], [200, 200]);
    assert_eq!(status(&open, &["Host: localhost", "Origin: https://example.org", token]), 403);
}

#[test]
fn its_own_origin_gets_in_but_not_a_rebound_name_or_another_port() {
    let (client, token) = (Client::http(&probe(), ""), &bearer(TOKEN));
    assert_eq!(status(&client, &["Host: localhost:1", "Origin: http://localhost:1", token]), 200);
    assert_eq!(status(&client, &["Host: localhost:1", "Origin: http://localhost:2", token]), 403);
    assert_eq!(status(&client, &["Host: example.org", "Origin: http://example.org", token]), 403);
}

#[test]
fn an_allowed_page_passes_its_preflight_and_may_read_the_answer() {
    let client = Client::http(&probe(), "--allow-origin https://app.example.com");
    let head = |method, origin: &str| {
        let asked = "Access-Control-Request-Headers: authorization";
        client.exchange(method, &["Host: localhost", &format!("Origin: {origin}"), asked], &"").0
    };
    let permission = "access-control-allow-origin: https://app.example.com";
    let preflight = head("OPTIONS", "https://app.example.com");
    for expected in ["204", permission, "access-control-allow-headers: authorization"] {
        assert!(preflight.contains(expected), "{preflight}");
    }
    let without_token = head("POST", "https://app.example.com");
    assert!(without_token.contains("401") && without_token.contains(permission));
    let other = head("OPTIONS", "https://example.org");
    assert!(other.contains("403") && !other.contains("access-control"), "{other}");
}

#[test]
fn a_body_past_the_limit_on_input_is_refused() {
    // With its quotes this is one byte too long, so the server has read all of it when it refuses.
    let body = json!("x".repeat(4096 - 1));
    assert_eq!(Client::http(&probe(), "").post(&["Host: localhost", &bearer(TOKEN)], &body).0, 413);
}

#[test]
fn a_remote_caller_cannot_read_or_write_a_local_file() {
    let sandbox = probe();
    std::fs::write(sandbox.path("scan.txt"), "private words").unwrap();
    let mut client = Client::http(&sandbox, "--only files --only 'notes get'");
    assert_eq!(client.tool_names(), "notes_get files_store files_peek read_more");
    let attempts = [
        ("files_store", json!({"scan": "scan.txt"})),
        ("files_store", json!({"scan": "scan.txt", "dry_run": true})),
        ("files_store", json!({"scan": "absent.txt"})),
        ("files_peek", json!({"path": "scan.txt"})),
    ];
    for (tool, args) in attempts {
        assert_eq!(client.call(tool, args)["error"]["subtype"], "access_denied");
    }
    let save = client.call("notes_get", json!({"id": "1", "output_file": "note.json"}));
    assert_eq!(save["error"]["type"], "validation");
    assert!(!sandbox.path("note.json").exists());
}
