use agent_cli_sdk::prelude::*;

#[model]
struct Order {
    #[arg(min = 1)]
    cents: u64,
}

fn main() {}
