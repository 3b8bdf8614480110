use agent_cli_sdk::prelude::*;

#[args]
struct Body {
    document: agent_cli_sdk::Json,
}

fn main() {}
