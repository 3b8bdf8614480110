use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", data)]
struct Example;

fn main() {}
