use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", effect = read)]
struct Example;

fn main() {}
