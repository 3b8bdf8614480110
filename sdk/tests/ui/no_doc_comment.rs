use agent_cli_sdk::prelude::*;

#[command(get = "/orders")]
struct Example;

fn main() {}
