use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(short = 'h')]
    host: String,
}

fn main() {}
