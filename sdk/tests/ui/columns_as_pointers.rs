use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", columns = "/id,/name")]
struct Example;

fn main() {}
