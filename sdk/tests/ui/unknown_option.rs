use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", confrim)]
struct Example;

fn main() {}
