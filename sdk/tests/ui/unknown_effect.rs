use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", effect = "delete")]
struct Example;

fn main() {}
