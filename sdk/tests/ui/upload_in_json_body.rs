use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders")]
struct Example {
    photo: Upload,
}

fn main() {}
