use agent_cli_sdk::prelude::*;

#[args]
struct Place {
    #[arg(short = 'i')]
    index: String,
}

#[args]
struct Item {
    #[arg(short = 'i')]
    id: String,
}

/// Do it.
#[command(get = "/keys")]
struct Example {
    #[arg(flatten)]
    place: Place,
    #[arg(flatten)]
    item: Item,
}

fn main() {}
