use agent_cli_sdk::prelude::*;

#[args]
struct Place {
    #[arg(short = 'i')]
    index: String,
}

/// Do it.
#[command(get = "/keys")]
struct Example {
    #[arg(flatten)]
    place: Place,
    index: u32,
}

fn main() {}
