use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", data = "result.orders")]
struct Example;

fn main() {}
