use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders", task(id = "/id", poll = "/jobs/{task}"))]
struct Example;

fn main() {}
