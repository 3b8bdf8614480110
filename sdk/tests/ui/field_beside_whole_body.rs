use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders")]
struct Example {
    #[arg(whole_body)]
    order: Value,
    note: String,
}

fn main() {}
