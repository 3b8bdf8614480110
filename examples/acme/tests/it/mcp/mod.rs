//! The official MCP clients, which share no code with the server, on stdio and over HTTP.

use agent_cli_testkit::tools;

use crate::sdks::{run, shop};

/// Runs a client once for each transport, and returns what it says of the server.
fn drive(program: &str, script: &str, source: &str) -> [String; 2] {
    ["stdio", "http"].map(|transport| {
        let sandbox = shop()
            .env("ACME_MCP_TOKEN", "endpoint-secret")
            .env("NODE_PATH", tools().join("npm/node_modules").to_str().unwrap());
        std::fs::write(sandbox.path(script), source).unwrap();
        run(&sandbox, program, &format!("{script} {transport}")).trim().to_owned()
    })
}

#[test]
#[ignore = "needs the official TypeScript MCP client"]
fn the_typescript_client_lists_and_calls_tools() {
    assert_eq!(drive("node", "client.mjs", include_str!("client.mjs")), ["acme", "acme"]);
}

#[test]
#[ignore = "needs the official Python MCP client"]
fn the_python_client_lists_and_calls_tools_in_the_latest_revision() {
    assert_eq!(
        drive("python", "client.py", include_str!("client.py")),
        ["2026-07-28", "2026-07-28"]
    );
}
