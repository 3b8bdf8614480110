use agent_cli_sdk::prelude::*;

#[model(rename_all = "camelCase")]
struct Order {
    id: String,
}

fn main() {}
