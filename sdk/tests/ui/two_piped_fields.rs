use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders")]
struct Example {
    #[arg(piped)]
    orders: Vec<Value>,
    #[arg(piped)]
    notes: Vec<Value>,
}

fn main() {}
