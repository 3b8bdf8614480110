use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(positional)]
    ids: Vec<String>,
    #[arg(positional)]
    note: String,
}

fn main() {}
