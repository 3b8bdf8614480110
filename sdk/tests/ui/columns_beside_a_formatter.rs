use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders", text = Value::to_string, columns = "id")]
struct Example;

fn main() {}
