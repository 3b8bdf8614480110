//! A clap program with a runtime of its own, and a CLI mounted under its subcommand `shop`.

use std::ffi::OsString;

use agent_cli_sdk::prelude::*;
use clap::{Arg, value_parser};
use tokio::sync::{mpsc, oneshot};

/// Leads to a task that the program started before the CLI.
struct Counter(mpsc::Sender<oneshot::Sender<u32>>);

impl Plugin for Counter {}

/// Ask the program's own task for a number.
#[command(effect = "read")]
struct Count;

impl Run for Count {
    type Output = Option<u32>;

    async fn run(self, cx: &Context) -> Result<Option<u32>> {
        let (reply, answer) = oneshot::channel();
        cx.plugin::<Counter>()?.0.send(reply).await.ok();
        Ok(answer.await.ok())
    }
}

/// Show an order.
#[command(get = "/orders/{id}")]
struct Get {
    /// Its ID.
    #[arg(positional)]
    id: String,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let (counter, mut questions) = mpsc::channel::<oneshot::Sender<u32>>(1);
    tokio::spawn(async move { questions.recv().await?.send(42).ok() });

    let words = Arg::new("words")
        .num_args(..)
        .allow_hyphen_values(true)
        .value_parser(value_parser!(OsString));
    let shop = clap::Command::new("shop").disable_help_flag(true).arg(words);
    let matches = clap::Command::new("corp").subcommand(shop).get_matches();
    let Some(shop) = matches.subcommand_matches("shop") else { return ExitCode::FAILURE };

    let cli = Cli::new("shop", "1.0.0").mounted_as("corp shop");
    let cli = cli.plugin(Counter(counter)).plugin(Auth::bearer()).commands(commands![Count, Get]);
    cli.run_async_with(shop.get_many::<OsString>("words").unwrap_or_default()).await
}
