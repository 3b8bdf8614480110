use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", header = "Api-Version")]
struct Example;

fn main() {}
