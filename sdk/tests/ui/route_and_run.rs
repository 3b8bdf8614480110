use agent_cli_sdk::prelude::*;

/// Do it.
#[command(get = "/orders")]
struct Example;

impl Run for Example {
    type Output = u64;

    async fn run(self, _: &Context) -> Result<u64> {
        Ok(1)
    }
}

fn main() {}
