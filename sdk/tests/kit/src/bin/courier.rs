//! A CLI with one command for each kind of traffic, for tests against real servers.

use agent_cli_sdk::prelude::*;
use futures_util::{StreamExt, stream};

/// Read `/thing`.
#[command(get = "/thing", header = "X-Team: red")]
struct Get;

/// Write `/thing`.
#[command(post = "/thing", header = "X-Team: red", idempotency = "optional")]
struct Post {
    /// What to write.
    #[arg(default = 1)]
    n: u32,
}

/// Delete `/thing`.
#[command(delete = "/thing")]
struct Delete;

/// List `/things`.
#[command(get = "/things", header = "X-Team: red", paginate(link))]
struct List;

/// Download `/file`.
#[command(get = "/file", download)]
struct Save;

/// Upload files to `/form`.
#[command(post = "/form", body = "multipart")]
struct Attach {
    /// What they are.
    title: String,
    /// The files.
    file: Vec<Upload>,
}

/// Upload to `/file`.
#[command(put = "/file", body = "raw")]
struct Put {
    /// The file.
    #[arg(whole_body)]
    file: Upload,
}

/// Follow `/events`.
#[command(get = "/events", stream)]
struct Watch;

/// Read `/thing` a few times, in a stream of the handler's own.
#[command(effect = "read")]
struct Poll;

impl Run for Poll {
    type Output = Records<Value>;

    async fn run(self, cx: &Context) -> Result<Records<Value>> {
        let cx = cx.clone();
        Ok(Records::new(stream::iter(0..3).then(move |_| cx.get("/thing").into_future())))
    }
}

/// Write `/thing` a few times, and report each write.
#[command]
struct Batch;

impl Run for Batch {
    type Output = Records<Value>;

    async fn run(self, cx: &Context) -> Result<Records<Value>> {
        let cx = cx.clone();
        Ok(Records::new(stream::iter(0..3).then(move |_| cx.post("/thing").into_future())))
    }
}

/// Start a task.
#[command(
    post = "/tasks",
    task(id = "/id", poll = "/tasks/{task}", status = "/state", done = "done", failed = "failed")
)]
struct Start;

fn main() -> ExitCode {
    Cli::new("courier", "1.0.0")
        .plugin(Auth::header("X-Api-Key", "{secret}").and(Auth::query("key", "{secret}")))
        .limits(|limits| limits.response_bytes = 1 << 20)
        .commands(commands![Get, Post, Delete, List, Save, Attach, Put, Watch, Poll, Batch, Start])
        .run()
}
