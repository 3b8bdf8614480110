use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", name = "List_All")]
struct Example;

fn main() {}
