use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(positional, short = 'i')]
    id: String,
}

fn main() {}
