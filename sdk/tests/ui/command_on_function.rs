use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
fn example() {}

fn main() {}
