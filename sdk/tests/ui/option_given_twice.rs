use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", data = "/a", data = "/b")]
struct Example;

fn main() {}
