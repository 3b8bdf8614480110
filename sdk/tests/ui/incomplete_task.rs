use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders", task(id = "/id", done = "finished"))]
struct Example;

fn main() {}
