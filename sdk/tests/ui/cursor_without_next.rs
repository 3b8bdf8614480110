use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", paginate(cursor = "cursor"))]
struct Example;

fn main() {}
