use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders", task(id = "/id", poll = "/jobs", status = "/state", done = "ok", failed = "bad"))]
struct Example;

fn main() {}
