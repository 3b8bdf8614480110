use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders")]
struct Example {
    #[arg(piped)]
    order: Value,
}

fn main() {}
