//! A CLI with a login and an audit log, and a command for each kind of work that a signal can cut
//! short. Its program has a panic hook of its own.

use std::io::Write;

use agent_cli_sdk::prelude::*;

#[model]
struct Bill {
    id: u32,
}

/// Pay each bill.
#[command(post = "/bills/{id}/pay")]
struct Pay {
    /// The bills.
    #[arg(piped)]
    bills: Vec<Bill>,
}

/// Pay one bill.
#[command(post = "/bills/{id}/pay")]
struct Settle {
    /// The bill.
    id: u32,
}

/// Show a bill.
#[command(get = "/bills/{id}")]
struct Show {
    /// The bill.
    id: u32,
}

/// Close the books.
#[command(
    post = "/jobs",
    task(id = "/id", poll = "/jobs/{task}", status = "/state", done = "done", failed = "failed")
)]
struct Close;

/// Save the statement.
#[command(get = "/statement", download)]
struct Save;

/// Follow the payments.
#[command(get = "/payments", stream)]
struct Watch;

/// Show the balance.
#[command(get = "/balance")]
struct Balance;

/// Pay one bill, and then wait for a note on stdin.
#[command]
struct Annotate;

impl Run for Annotate {
    type Output = String;

    async fn run(self, cx: &Context) -> Result<String> {
        cx.post("/bills/0/pay").send().await?;
        cx.notice("waiting", "Type a note");
        cx.read_text("-")
    }
}

/// Index past the end of a list.
#[command(effect = "read")]
struct Crash;

impl Run for Crash {
    type Output = u8;

    async fn run(self, cx: &Context) -> Result<u8> {
        Ok(cx.name().as_bytes()[99])
    }
}

fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|_| drop(writeln!(std::io::stdout(), "the program's hook"))));
    let code = Cli::new("teller", "1.0.0")
        .plugin(Audit::to("audit.jsonl"))
        .plugin(OAuth::device("/").client_id("teller"))
        .commands(commands![Pay, Settle, Show, Close, Save, Watch, Balance, Annotate, Crash])
        .run();
    assert!(std::env::var_os("PANIC_AFTERWARDS").is_none());
    code
}
