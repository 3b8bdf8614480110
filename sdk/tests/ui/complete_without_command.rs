use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(complete(value = "/id"))]
    id: String,
}

fn main() {}
