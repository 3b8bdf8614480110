use agent_cli_sdk::prelude::*;

#[args]
struct Place {
    #[arg(short = 'i')]
    index: String,
}

/// Do it.
#[command(get = "/indexes/{index}/keys/{key}")]
struct Example {
    #[arg(flatten)]
    place: Place,
}

fn main() {}
