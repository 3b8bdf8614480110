use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(min = 10, max = 1)]
    limit: u32,
}

fn main() {}
