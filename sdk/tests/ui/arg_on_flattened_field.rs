use agent_cli_sdk::prelude::*;

#[model]
struct Filter {
    status: String,
}

/// Do it.
#[command(get = "/orders")]
struct Example {
    #[serde(flatten)]
    #[arg(sensitive)]
    filter: Filter,
}

fn main() {}
