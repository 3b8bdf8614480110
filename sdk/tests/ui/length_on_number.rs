use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(max_length = 3)]
    limit: u32,
}

fn main() {}
