use agent_cli_sdk::prelude::*;

struct Line;

#[model]
struct Order {
    lines: Vec<Line>,
}

/// Do it.
#[command(get = "/orders", output = Order)]
struct Example;

fn main() {}
