use agent_cli_sdk::prelude::*;

struct Example;

fn main() {
    let _ = commands![Example];
}
