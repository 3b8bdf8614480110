use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders", confirm = true)]
struct Example;

fn main() {}
