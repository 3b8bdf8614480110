use agent_cli_sdk::prelude::*;

/// Do it.
#[command(data = "/orders")]
struct Example;

fn main() {}
