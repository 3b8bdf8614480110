use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(min = 1)]
    note: String,
}

fn main() {}
