//! Many calls in one run: `batch`, `--each`, pipes that overlap, and the rate limit they share.

mod batch;
mod each;
mod pipes;
mod rate_limit;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use agent_cli_sdk::http::{Content, Request, Response};
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, Transcript};
use futures_util::stream;

use crate::requests::ways::*;

/// A body that comes after other work has had `turns` turns, and calls `then` at that moment.
pub fn late(turns: usize, body: String, then: impl FnOnce() + Send + 'static) -> Content {
    held_until(|| true, turns, body, then)
}

/// The same, with turns that begin only once it `is_free`. It gives up waiting for that in the end.
fn held_until(
    is_free: impl Fn() -> bool + Send + 'static,
    turns: usize,
    body: String,
    then: impl FnOnce() + Send + 'static,
) -> Content {
    Content::from_stream(stream::once(async move {
        let began = Instant::now();
        while !is_free() && began.elapsed() < Duration::from_secs(20) {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        for _ in 0..turns {
            tokio::task::yield_now().await;
        }
        then();
        Ok(body.into_bytes())
    }))
}

/// Show an order.
#[command(get = "/orders/{id}")]
struct Get {
    /// Which.
    #[arg(positional)]
    id: String,
    /// What else to show.
    expand: Option<String>,
}

/// Add a note.
#[command(post = "/orders/{id}/notes", idempotency = "optional")]
struct Note {
    /// To which order.
    #[arg(positional)]
    id: String,
    /// Its words.
    #[arg(setting = "text")]
    text: String,
    /// Whether the customer sees it.
    public: Option<bool>,
}

/// Cancel an order.
#[command(delete = "/orders/{id}")]
struct Cancel {
    /// Which.
    #[arg(positional)]
    id: String,
}

/// Answers with the order's ID, late, and the order `slow` later still. `gone` is a 404, and `lost`
/// a 500. It logs `+ID` as a request comes and `-ID` as it is answered.
#[derive(Clone, Default)]
struct Server {
    log: Arc<Mutex<Vec<String>>>,
    /// How many more requests must come before any is answered.
    awaited: Arc<AtomicUsize>,
}

impl Server {
    fn behind(&self, cli: Cli) -> Harness {
        let server = self.clone();
        Harness::new(cli).mock(move |request| Ok(server.answer(request)))
    }

    fn answer(&self, request: &Request) -> Response {
        let id = request.uri().path().split('/').nth(3).unwrap().to_owned();
        let (status, turns) = match id.as_str() {
            "gone" => (404, 2),
            "lost" => (500, 20),
            "slow" => (200, 500),
            _ => (200, 10),
        };
        let log = Arc::clone(&self.log);
        log.lock().unwrap().push(format!("+{id}"));
        let body = json!({"id": id}).to_string();
        let awaited = Arc::clone(&self.awaited);
        awaited.store(awaited.load(Ordering::Relaxed).saturating_sub(1), Ordering::Relaxed);
        let is_free = move || awaited.load(Ordering::Relaxed) == 0;
        let answered = move || log.lock().unwrap().push(format!("-{id}"));
        reply(status, &[], held_until(is_free, turns, body, answered))
    }

    /// Input that streams comes from another thread, which may be late.
    fn wait_for(&self, requests: i32) {
        self.awaited.store(requests as usize, Ordering::Relaxed);
    }

    fn take_log(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    /// The most requests that were under way together since the last look.
    fn most_at_once(&self) -> i32 {
        let steps = self.take_log().into_iter().map(|it| if it.starts_with('+') { 1 } else { -1 });
        let levels = steps.scan(0, |level, step| {
            *level += step;
            Some(*level)
        });
        levels.max().unwrap_or(0)
    }
}

fn orders() -> (Harness, Server) {
    let server = Server::default();
    (server.behind(shop(commands![Get, Note, Cancel])), server)
}

/// A record a line, for each of these IDs.
fn records(ids: &str) -> String {
    ids.split(' ').map(|id| format!("{}\n", json!({"id": id, "text": "hi"}))).collect()
}

fn numbers(count: usize) -> String {
    Vec::from_iter((0..count).map(|id| id.to_string())).join(" ")
}

/// The `data.id` of each line of stdout, or the subtype of its error.
fn answers(run: &Transcript) -> String {
    let word = |line: &Value| {
        line["data"]["id"].as_str().or(line["error"]["subtype"].as_str()).unwrap().to_owned()
    };
    Vec::from_iter(json_lines(&run.stdout).iter().map(word)).join(" ")
}

/// The error on stderr, whatever stdout has.
fn last_error(run: &Transcript) -> Value {
    json_lines(&run.stderr).pop().unwrap()["error"].take()
}

fn keys(cli: &Harness) -> Vec<String> {
    cli.requests().iter().map(|it| header(it, "idempotency-key").unwrap().to_owned()).collect()
}
