use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(default = 200, max = 100)]
    limit: u32,
}

fn main() {}
