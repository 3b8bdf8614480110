use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", surfaces(skill, mcp))]
struct Example;

fn main() {}
