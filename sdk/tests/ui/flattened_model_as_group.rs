use agent_cli_sdk::prelude::*;

#[model]
struct Place {
    index: String,
}

/// Do it.
#[command(get = "/indexes/{index}")]
struct Example {
    #[arg(flatten)]
    place: Place,
}

fn main() {}
