use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(default = "20")]
    limit: u32,
}

fn main() {}
