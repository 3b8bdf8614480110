use agent_cli_sdk::prelude::*;

/// Do it.
#[command(effect = "read")]
struct Example {
    #[arg(query)]
    id: String,
}

fn main() {}
