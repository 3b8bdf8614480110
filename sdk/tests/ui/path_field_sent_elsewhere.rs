use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders/{id}")]
struct Example {
    #[arg(query)]
    id: String,
}

fn main() {}
