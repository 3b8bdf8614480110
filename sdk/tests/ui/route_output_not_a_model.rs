use agent_cli_sdk::prelude::*;

struct Order;

/// Do it.
#[command(get = "/orders", output = Order)]
struct Example;

fn main() {}
