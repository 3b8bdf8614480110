use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders/{id}")]
struct Example {
    order: String,
}

fn main() {}
