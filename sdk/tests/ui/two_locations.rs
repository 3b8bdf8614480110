use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders")]
struct Example {
    #[arg(query, header)]
    org: String,
}

fn main() {}
