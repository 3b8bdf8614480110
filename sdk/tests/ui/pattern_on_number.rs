use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(pattern = "^1")]
    limit: u32,
}

fn main() {}
