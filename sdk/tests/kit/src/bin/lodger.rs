//! A CLI with two secrets and with handlers that misbehave, for the tests of an SDK's child.

use std::io::Read;
use std::time::Duration;

use agent_cli_sdk::prelude::*;
use futures_util::stream;

/// Print what looks like a frame, and read stdin.
#[command(effect = "read")]
struct Meddle;

impl Run for Meddle {
    type Output = usize;

    #[expect(clippy::print_stdout, clippy::print_stderr, reason = "that is what it is for")]
    async fn run(self, _: &Context) -> Result<usize> {
        println!("\x02\0\0\0\x01\0\0\0D{{}}");
        eprintln!("{}", "more than a pipe holds ".repeat(10_000));
        std::io::stdin().read_to_end(&mut Vec::new()).map_err(|it| Error::io("read", "stdin", it))
    }
}

/// Block the thread for an hour.
#[command(effect = "read")]
struct Doze;

impl Run for Doze {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.notice("dozing", "Good night");
        std::thread::sleep(Duration::from_secs(3600));
        Ok(())
    }
}

/// Count without end.
#[command(effect = "read")]
struct Count;

impl Run for Count {
    type Output = Records<u64>;

    async fn run(self, _: &Context) -> Result<Records<u64>> {
        Ok(Records::new(stream::iter((0..).map(Ok))))
    }
}

/// Show what the server has received.
#[command(get = "/echo")]
struct Echo {
    /// The region.
    #[arg(setting = "region")]
    region: Option<String>,
}

/// Send bytes in several forms.
#[command(post = "/echo")]
struct Store {
    /// Text.
    text: Option<String>,
    /// Numbers.
    numbers: Option<Vec<u8>>,
    /// Anything.
    other: Option<Value>,
}

fn main() -> ExitCode {
    let auth = Auth::header("X-Key", "{secret}")
        .secret("KEY")
        .and(Auth::header("X-App", "{secret}").secret("APP"));
    let commands = commands![Meddle, Doze, Count, Echo, Store];
    cli!().name("lodger").plugin(auth).plugin(Audit::to("audit.jsonl")).commands(commands).run()
}
