use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", output = u64, text = shout)]
struct Example;

fn shout(text: &String) -> String {
    text.to_uppercase()
}

fn main() {}
