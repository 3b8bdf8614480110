use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", download, output = String)]
struct Example;

fn main() {}
