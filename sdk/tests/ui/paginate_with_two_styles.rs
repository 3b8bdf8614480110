use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", paginate(link, page = "page"))]
struct Example;

fn main() {}
