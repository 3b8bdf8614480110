use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", post = "/orders")]
struct Example;

fn main() {}
