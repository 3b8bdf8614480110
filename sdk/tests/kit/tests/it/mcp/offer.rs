//! Which tools there are, in which revisions.

use agent_cli_sdk::serde_json::{Value, json};
use insta::assert_snapshot;

use super::client::{Client, TOKEN, bearer, envelope};
use super::probe;

#[test]
fn each_command_is_a_tool_and_no_built_in_is() {
    let tools = Client::connect(&probe(), "").tools();
    assert_snapshot!(tools.iter().map(|tool| format!("{tool}\n")).collect::<String>());
}

#[test]
fn read_only_and_only_narrow_what_is_listed_and_what_runs() {
    let names = |flags| Client::connect(&probe(), flags).tool_names();
    assert_eq!(names("--read-only"), "notes_list notes_get notes_tail files_peek read_more");
    assert_eq!(
        names("--only files --only 'notes get'"),
        "notes_get files_store files_save files_peek read_more"
    );

    let mut client = Client::connect(&probe(), "--read-only");
    let call = json!({"name": "notes_delete", "arguments": {"id": "1", "yes": true}});
    let refusal = client.request("tools/call", call);
    assert_eq!(refusal["error"]["message"], "There is no tool `notes_delete`");
}

#[test]
fn only_refuses_what_is_no_group() {
    for name in ["note", "auth"] {
        assert_eq!(probe().run(&format!("mcp serve --only {name}")).error()["param"], "--only");
    }
}

#[test]
fn older_revisions_are_answered_in_kind() {
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let result = Client::stdio(&probe(), "").initialize(revision);
        assert_eq!(result["protocolVersion"], revision);
        assert_eq!(result["serverInfo"], json!({"name": "notes", "version": "1.0.0"}));
    }
}

/// In revision 2026-07-28 each request says what the handshake used to.
fn stateless(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    params
}

#[test]
fn revision_2026_07_28_needs_no_handshake() {
    let mut client = Client::stdio(&probe(), "");
    let about = client.request("server/discover", stateless(json!({})));
    assert!(
        about["result"]["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28"))
    );
    let list = &client.request("tools/list", stateless(json!({})))["result"];
    let required = ["resultType", "ttlMs", "cacheScope"].map(|key| &list[key]);
    assert_eq!(json!(required), json!(["complete", 0, "private"]));
    let call = stateless(json!({"name": "notes_get", "arguments": {"id": "7"}}));
    assert_eq!(envelope(&client.request("tools/call", call.clone()))["data"]["id"], "7");

    let headers = [
        "Host: localhost",
        &bearer(TOKEN),
        "MCP-Protocol-Version: 2026-07-28",
        "Mcp-Method: tools/call",
        "Mcp-Name: notes_get",
    ];
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call});
    let (_, reply) = Client::http(&probe(), "").post(&headers, &message);
    assert_eq!(envelope(&reply.parse().unwrap())["data"]["id"], "7");
}

#[test]
fn the_server_ends_quietly_with_its_client() {
    assert_eq!(Client::connect(&probe(), "").hang_up(), Some(0));
    assert_snapshot!(probe().run("mcp serve"), @"$ mcp-probe mcp serve");
}

#[test]
fn calls_go_to_the_named_profile_and_not_to_the_exported_address() {
    let probe = probe();
    let staging = agent_cli_testkit::serve(axum::Router::new().fallback(
        async |headers: axum::http::HeaderMap| {
            axum::Json(json!({"id": format!("staging {}", headers.contains_key("authorization"))}))
        },
    ));
    probe.run(&format!("config set base_url {staging} --profile staging")).data();
    let reply = Client::connect(&probe, "--profile staging").call("notes_get", json!({"id": "1"}));
    assert_eq!(reply["data"]["id"], "staging false");
}

#[test]
fn config_names_this_very_binary_and_the_profile() {
    // On Windows, `canonicalize` adds a `\\?\` that no client should be given.
    let whole = if cfg!(windows) { std::path::absolute } else { std::fs::canonicalize };
    let command = whole(env!("CARGO_BIN_EXE_mcp-probe")).unwrap();
    let probe = || probe().env("NOTES_BASE_URL", "http://127.0.0.1:1");
    let env = json!({"NOTES_BASE_URL": "http://127.0.0.1:1"});
    let entry = json!({"command": command, "args": ["mcp", "serve"], "env": env});
    let expected = json!({"file": ".mcp.json", "config": {"mcpServers": {"notes": entry}}});
    assert_eq!(probe().run("mcp config").data(), expected);

    let vscode = probe().run("mcp config vscode --profile work").data();
    let args = ["mcp", "serve", "--profile", "work"];
    let entry = json!({"type": "stdio", "command": command, "args": args, "env": env});
    assert_eq!(vscode["config"]["servers"]["notes"], entry);

    let codex = probe().run("mcp config codex --no-json").stdout;
    assert_snapshot!(codex.replace(&json!(command).to_string(), "PATH"), @r#"
    Add this to ~/.codex/config.toml:

    [mcp_servers."notes"]
    command = PATH
    args = ["mcp","serve"]
    env."NOTES_BASE_URL" = "http://127.0.0.1:1"
    "#);
}

#[test]
fn a_policy_narrows_what_is_listed_and_binds_a_running_server() {
    let probe = probe().env("NOTES_READ_ONLY", "true").env("NOTES_DENY", "files");
    let mut client = Client::connect(&probe, "");
    assert_eq!(client.tool_names(), "notes_list notes_get notes_tail read_more");

    assert_eq!(probe.run("config set deny '* get'").code, 0);
    let call = json!({"name": "notes_get", "arguments": {"id": "1"}});
    assert!(client.request("tools/call", call).to_string().contains("access_denied"));
    assert!(probe.run("mcp config").stdout.contains("NOTES_DENY"));
}
