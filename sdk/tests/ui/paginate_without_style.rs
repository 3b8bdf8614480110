use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", paginate(total = "/total"))]
struct Example;

fn main() {}
