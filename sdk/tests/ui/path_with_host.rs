use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "https://api.example.com/orders")]
struct Example;

fn main() {}
