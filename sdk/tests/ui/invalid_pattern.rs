use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(pattern = "[a-z")]
    sku: String,
}

fn main() {}
