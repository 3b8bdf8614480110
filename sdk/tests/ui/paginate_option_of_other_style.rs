use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", paginate(link, first = 0))]
struct Example;

fn main() {}
