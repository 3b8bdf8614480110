use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", stream, download)]
struct Example;

fn main() {}
