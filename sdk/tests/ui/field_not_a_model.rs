use agent_cli_sdk::prelude::*;

enum Status {
    Open,
}

/// Do it.
#[command(get = "/orders")]
struct Example {
    status: Option<Status>,
}

fn main() {}
