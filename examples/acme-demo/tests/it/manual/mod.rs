//! What a newcomer is shown is what really happens.

mod features;
mod links;
mod tour;
mod transcripts;

use agent_cli_testkit::Sandbox;

fn demo() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_acme-demo"))
}
