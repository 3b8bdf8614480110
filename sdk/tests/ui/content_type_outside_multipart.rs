use agent_cli_sdk::prelude::*;

/// Do it.
#[command(post = "/orders")]
struct Example {
    #[arg(content_type = "text/csv")]
    lines: String,
}

fn main() {}
