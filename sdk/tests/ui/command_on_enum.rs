use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
enum Example {
    One,
}

fn main() {}
