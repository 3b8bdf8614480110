use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders", body = "raw")]
struct Example;

fn main() {}
