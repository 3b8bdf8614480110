//! What a handler can do besides requests, and what a person at a terminal is asked.

mod asking;
mod cleanup;
mod prompts;
mod settings;
mod tasks;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

fn cli(commands: Commands) -> Cli {
    Cli::new("meili", "1.0.0").base_url("https://api.test").commands(commands)
}

fn harness(cli: Cli) -> Harness {
    Harness::new(cli).env("NO_COLOR", "1")
}

fn sent(meili: &Harness) -> Vec<String> {
    meili.requests().iter().map(|it| format!("{} {}", it.method(), it.uri().path())).collect()
}
