use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(alias = "--max")]
    limit: u32,
}

fn main() {}
