use agent_cli_sdk::prelude::*;

struct Order;

/// Do it.
#[command(effect = "read")]
struct Example;

impl Run for Example {
    type Output = Order;

    async fn run(self, _: &Context) -> Result<Order> {
        Ok(Order)
    }
}

fn main() {}
