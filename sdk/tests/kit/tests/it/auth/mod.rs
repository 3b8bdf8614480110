//! Logins as real processes, against real servers.

mod browser;
mod callback;
#[cfg(all(feature = "keychain", target_os = "linux"))]
mod keychain;
mod kills;
mod oidc;
mod proxy;
mod race;
mod server;

use std::path::PathBuf;

use agent_cli_sdk::serde_json::Value;
use agent_cli_testkit::Sandbox;

fn porter(flow: &str, origin: &str) -> Sandbox {
    let porter = Sandbox::new(env!("CARGO_BIN_EXE_porter")).env("PORTER_HOME", "state");
    porter.env("FLOW", flow).env("PORTER_BASE_URL", origin)
}

fn credentials(porter: &Sandbox) -> PathBuf {
    porter.path("state/credentials/default.json")
}

/// Logs in at a server that approves every device at once.
fn log_in(porter: &Sandbox) {
    porter.run("auth login").data();
    porter.run("auth login --resume").data();
}

/// What 32 processes that start together are told by the API.
fn stampede(porter: &Sandbox) -> Vec<Value> {
    let children: Vec<_> = (0..32).map(|_| porter.command("me").spawn().unwrap()).collect();
    let outputs = children.into_iter().map(|child| child.wait_with_output().unwrap());
    outputs.map(|output| porter.transcript("me", &output).data()).collect()
}
