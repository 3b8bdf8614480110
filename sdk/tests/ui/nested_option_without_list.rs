use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", paginate = "link")]
struct Example;

fn main() {}
