use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", stream, meta(due = "/due"))]
struct Example;

fn main() {}
