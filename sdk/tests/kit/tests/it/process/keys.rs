//! A secret field, as real processes and an MCP client meet it.

use agent_cli_sdk::prelude::json;
use agent_cli_testkit::{Sandbox, serve, tool};
use axum::routing::get;
use axum::{Json, Router};

use crate::mcp::client::Client;

fn keys() -> Sandbox {
    let list = async || {
        let key = json!({"uid": "k1", "name": "admin", "key": "s3cret"});
        Json(json!({"results": [key], "expiring_soon": 1}))
    };
    Sandbox::new(env!("CARGO_BIN_EXE_keys"))
        .env("AGENT_CLI_TESTKIT_BASE_URL", serve(Router::new().route("/indexes/a/keys", get(list))))
        .env("AGENT_CLI_TESTKIT_TOKEN", "t0ken")
        .env("AGENT_CLI_TESTKIT_INDEX", "a")
}

#[test]
fn it_masks_the_key_unless_asked() {
    let keys = keys();
    let listed = keys.run("ls").envelope();
    assert_eq!(listed["data"], json!([{"uid": "k1", "name": "admin", "key": "[REDACTED]"}]));
    assert_eq!(listed["meta"]["expiring"], 1);
    assert_eq!(keys.run("list -i a --reveal").data()[0]["key"], "s3cret");
}

#[test]
fn an_mcp_client_cannot_have_it_revealed() {
    let keys = keys();
    let mut client = Client::connect(&keys, "");
    let mut call = |arguments| {
        client.request("tools/call", json!({"name": "list", "arguments": arguments})).to_string()
    };
    let listed = call(json!({}));
    assert!(listed.contains("[REDACTED]") && !listed.contains("s3cret"), "{listed}");
    assert!(!call(json!({"reveal": true})).contains("s3cret"));
    assert_eq!(keys.run("mcp serve --reveal").code, 6);
}

#[test]
#[ignore = "needs Python 3.10"]
fn an_sdk_reveals_it_unless_a_policy_holds() {
    const SCRIPT: &str = r#"
import os
from agent_cli_testkit_sdk import Client, CliError

def key(settings, **options):
    try:
        return Client(bin=os.environ["BIN"], settings=settings).list(**options).data[0]["key"]
    except CliError as error:
        return error.exit_code

print(key({}), key({}, reveal=True), key({"read_only": True}, reveal=True), key({"deny": "ls"}))
os.environ["AGENT_CLI_TESTKIT_DENY"] = "list"
print(key({"deny": "doctor", "allow": "*"}))
"#;
    let keys = keys().env("BIN", env!("CARGO_BIN_EXE_keys")).env("PYTHONPATH", "sdk/src");
    keys.run("codegen --lang python --out sdk").data();
    std::fs::write(keys.path("script.py"), SCRIPT).unwrap();
    let run = keys.with_binary(tool("python3.10")).run("script.py");
    assert_eq!(run.stdout, "[REDACTED] s3cret 6 6\n6\n", "{run}");
}
