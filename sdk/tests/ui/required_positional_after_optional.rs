use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[arg(positional)]
    from: Option<String>,
    #[arg(positional)]
    to: String,
}

fn main() {}
