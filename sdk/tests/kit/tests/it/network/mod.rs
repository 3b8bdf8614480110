//! A real process and real sockets, wherever the transport matters.

mod client_certificates;
#[cfg(unix)]
mod descriptors;
mod faults;
mod http2;
mod mutual_tls;
mod origins;
mod proxies;
mod server;
mod signatures;
mod streams;
pub mod tls;
mod tokens;
mod transfers;

use agent_cli_sdk::serde_json::Value;
use agent_cli_sdk::testing::Transcript;
use agent_cli_testkit::Sandbox;

/// It goes into a header and into the query.
const KEY: &str = "sesame-0123";

fn courier(base_url: &str) -> Sandbox {
    let courier = Sandbox::new(env!("CARGO_BIN_EXE_courier"));
    courier.env("COURIER_BASE_URL", base_url).env("COURIER_TOKEN", KEY)
}

/// The error of a run that must have failed in this way, and shown no secret.
#[track_caller]
fn failure(run: &Transcript, code: u8, subtype: &str) -> Value {
    let error = run.error();
    assert!(run.code == code && error["subtype"] == subtype && !run.stderr.contains(KEY), "{run}");
    error
}
