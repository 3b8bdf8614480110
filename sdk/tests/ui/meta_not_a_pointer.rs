use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", meta(due = "stats.due"))]
struct Example;

fn main() {}
