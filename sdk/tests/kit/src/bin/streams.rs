//! A CLI that prints a lot, reads stdin or crashes, for the tests of the process itself.

use agent_cli_sdk::prelude::*;
use futures_util::stream;

/// Print far more than a pipe holds.
#[command(effect = "read")]
struct Flood;

impl Run for Flood {
    type Output = Vec<u32>;

    async fn run(self, _: &Context) -> Result<Vec<u32>> {
        Ok((0..200_000).collect())
    }
}

/// Count without end.
#[command]
struct Count {
    /// Whether each number stands for a write.
    writes: bool,
}

impl Run for Count {
    type Output = Records<u64>;

    async fn run(self, _: &Context) -> Result<Records<u64>> {
        Ok(Records::new(stream::iter((0..).map(Ok))))
    }

    fn effect(&self) -> agent_cli_sdk::manifest::Effect {
        use agent_cli_sdk::manifest::Effect::{Read, Write};
        if self.writes { Write } else { Read }
    }
}

/// Repeat a word.
#[command(effect = "read", input = "json")]
struct Echo {
    /// The word.
    word: String,
}

impl Run for Echo {
    type Output = String;

    async fn run(self, _: &Context) -> Result<String> {
        Ok(self.word)
    }
}

/// Crash, with a secret in the message.
#[command(effect = "read")]
struct Crash {
    /// The secret.
    #[arg(sensitive)]
    key: String,
}

impl Run for Crash {
    type Output = ();

    #[expect(clippy::panic, reason = "that is what it is for")]
    async fn run(self, _: &Context) -> Result<()> {
        panic!("cannot use {}", self.key)
    }
}

fn main() -> ExitCode {
    cli!().name("streams").commands(commands![Flood, Count, Echo, Crash]).run()
}
