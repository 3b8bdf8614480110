use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(conflicts_with = "al")]
    id: Option<String>,
    all: bool,
}

fn main() {}
