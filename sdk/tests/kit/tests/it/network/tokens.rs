//! A remote caller can pass a `next_token` back, but cannot choose where it leads.

use std::io::{BufRead, BufReader};

use agent_cli_sdk::serde_json::{Value, json};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use super::courier;
use super::server::Server;

const BEARER: &str = "endpoint-secret";

/// The envelope of the `list` tool at an MCP endpoint.
fn list(endpoint: &str, arguments: Value) -> reqwest::Result<Value> {
    let params = json!({"name": "list", "arguments": arguments});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let request = reqwest::Client::builder().no_proxy().build()?.post(endpoint).bearer_auth(BEARER);
    let request = request.header("content-type", "application/json").body(call.to_string());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let reply = runtime.block_on(async { request.send().await?.text().await })?;
    Ok(reply.parse::<Value>().unwrap_or_default()["result"]["structuredContent"].take())
}

/// The second page, asked for with the real token and with one that names another path.
fn second_pages(endpoint: &str) -> Option<[Value; 2]> {
    let first = list(endpoint, json!({})).ok()?;
    let token = first["meta"]["pagination"]["next_token"].as_str()?;
    let content = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(token).ok()?).ok()?;
    let edited = BASE64_URL_SAFE_NO_PAD.encode(content.replace("/things", "/payroll"));
    Some([token, &edited].map(|it| list(endpoint, json!({"next_token": it})).unwrap_or_default()))
}

#[test]
fn a_token_that_was_edited_is_refused_over_mcp() {
    let api =
        Server::new(|it| it.answer(200, &format!("link: <?p={}>; rel=next\r\n", it.turn), "[1]"));
    let courier = courier(&api.origin).env("COURIER_MCP_TOKEN", BEARER);
    let mut server = courier.command("mcp serve --http 0").spawn().unwrap();
    let notice = BufReader::new(server.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let pages = second_pages(notice.parse::<Value>().unwrap()["notice"]["url"].as_str().unwrap());
    server.kill().unwrap();
    server.wait().unwrap();

    let [real, edited] = pages.expect("a first page with a token");
    assert_eq!(real["data"], json!([1]));
    assert_eq!(edited["error"]["subtype"], "invalid_argument", "{edited}");
    assert_eq!(api.heads().len(), 2);
}
