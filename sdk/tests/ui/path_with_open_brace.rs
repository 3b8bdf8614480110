use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders/{id")]
struct Example {
    id: String,
}

fn main() {}
