//! The official conformance suite and the official client, over HTTP.

use std::process::Command;

use agent_cli_testkit::{succeed, tools};

use super::client::{Client, TOKEN};
use super::fixture;

const WITH_HANDSHAKE: &[&str] = &["2025-06-18", "2025-11-25"];
const SINCE_2025_11: &[&str] = &["2025-11-25", "2026-07-28"];
const LATEST: &[&str] = &["2026-07-28"];
const ALL: &[&str] = &["2025-06-18", "2025-11-25", "2026-07-28"];

/// The manual says why the others do not apply.
const SCENARIOS: &[(&str, &[&str])] = &[
    ("server-initialize", WITH_HANDSHAKE),
    ("server-session-lifecycle", WITH_HANDSHAKE),
    ("ping", WITH_HANDSHAKE),
    ("tools-call-elicitation", WITH_HANDSHAKE),
    ("tools-list", ALL),
    ("tools-call-simple-text", ALL),
    ("tools-call-error", ALL),
    ("tools-call-with-progress", ALL),
    ("server-sse-multiple-streams", SINCE_2025_11),
    ("dns-rebinding-protection", SINCE_2025_11),
    ("server-stateless", LATEST),
    ("caching", LATEST),
    ("http-header-validation", LATEST),
    ("input-required-result-request-state", LATEST),
    ("input-required-result-tampered-state", LATEST),
    ("input-required-result-unsupported-methods", LATEST),
];

fn run(server: &Client, arguments: &[&str]) -> String {
    let mut node = Command::new(tools().join("recent-node/bin/node"));
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/mcp/conformance.mjs"));
    node.args([server.address.as_ref().unwrap(), TOKEN]).args(arguments);
    succeed(node.env("NODE_PATH", tools().join("npm/node_modules")))
}

#[test]
#[ignore = "needs Node and MCP's conformance suite"]
fn every_scenario_that_applies_passes() {
    let server = Client::http(&fixture(), "");
    for (scenario, revisions) in SCENARIOS {
        for revision in *revisions {
            let report = run(&server, &[scenario, revision]);
            assert!(report.contains("Passed: "), "{scenario} in {revision}: {report}");
        }
    }
}

#[test]
#[ignore = "needs Node and MCP's TypeScript client"]
fn a_client_with_a_handshake_is_asked_over_http() {
    run(&Client::http(&fixture(), ""), &["client"]);
}
