//! A handler's clean-up after signals and cancellation, and what a tool's handler may not do.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use agent_cli_sdk::prelude::json;
use agent_cli_sdk::testing::Transcript;
use agent_cli_testkit::{Sandbox, serve};
use axum::http::{Method, StatusCode, Uri};
use axum::{Json, Router};
use rustix::process::{Pid, Signal, kill_process};
use tokio::sync::Semaphore;

use crate::mcp::client::{Client, TOKEN};

/// The CLI, and a server that reports each request. A DELETE or a pause waits for a permit.
pub(super) struct Search {
    pub(super) indexer: Sandbox,
    requests: mpsc::Receiver<String>,
    permits: Arc<Semaphore>,
}

impl Search {
    pub(super) fn start() -> Self {
        Self::answering_delete_with(StatusCode::OK)
    }

    fn answering_delete_with(status: StatusCode) -> Self {
        let (report, requests) = mpsc::channel();
        let permits = Arc::new(Semaphore::new(0));
        let gate = Arc::clone(&permits);
        let answer = move |method: Method, uri: Uri| async move {
            report.send(format!("{method} {uri}")).ok();
            if method == Method::DELETE || uri == "/pause" {
                gate.acquire().await.unwrap().forget();
            }
            let status = if method == Method::DELETE { status } else { StatusCode::OK };
            (status, Json(json!({"status": "processing", "message": "In use"})))
        };
        let indexer = Sandbox::new(env!("CARGO_BIN_EXE_indexer"))
            .env("INDEXER_BASE_URL", serve(Router::new().fallback(answer)))
            .env("INDEXER_TOKEN", "api-secret")
            .env("INDEXER_MCP_TOKEN", TOKEN);
        Self { indexer, requests, permits }
    }

    pub(super) fn expect(&self, request: &str) {
        while self.requests.recv_timeout(Duration::from_secs(60)).expect(request) != request {}
    }

    pub(super) fn permit(&self) {
        self.permits.add_permits(1);
    }

    /// A run that waits for its task.
    fn waiting(&self) -> Child {
        let child = self.indexer.command("rebuild wait").spawn().unwrap();
        self.expect("GET /tasks/7");
        child
    }

    fn ended(&self, child: Child) -> Transcript {
        self.indexer.transcript("", &child.wait_with_output().unwrap())
    }
}

pub(super) fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

#[test]
fn it_runs_after_each_signal_and_counts_as_a_write() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143), (Signal::HUP, 129)] {
        let search = Search::start();
        let child = search.waiting();
        send(&child, signal);
        search.expect("DELETE /spare");
        search.permit();
        let run = search.ended(child);
        assert_eq!(run.code, code);
        assert_eq!(run.error()["writes"], json!({"done": 2, "in_flight": []}));
        assert_eq!(run.error()["task_id"], "7");
    }
}

#[test]
fn a_slow_one_is_waited_for_and_its_failure_is_told() {
    let search = Search::answering_delete_with(StatusCode::CONFLICT);
    let child = search.waiting();
    send(&child, Signal::INT);
    search.expect("DELETE /spare");
    // Longer than a blocked call is given.
    std::thread::sleep(Duration::from_secs(1));
    search.permit();
    let run = search.ended(child);
    assert_eq!((run.code, run.stderr.lines().count()), (130, 1), "{run}");
    assert_eq!(run.error()["subtype"], "interrupted");
    assert!(run.stderr.contains("Could not delete the spare index: In use"), "{run}");
}

#[test]
fn a_second_signal_skips_it_and_says_so() {
    let search = Search::start();
    let child = search.waiting();
    send(&child, Signal::INT);
    search.expect("DELETE /spare");
    // Any sooner, it would be taken for the first again.
    std::thread::sleep(Duration::from_secs(1));
    send(&child, Signal::INT);
    let run = search.ended(child);
    assert_eq!(run.code, 130);
    assert_eq!(run.error()["writes"]["in_flight"], json!(["DELETE /spare"]));
    assert!(run.stderr.contains("There was no time to delete the spare index"), "{run}");
}

#[test]
fn a_signal_that_a_launcher_passes_on_as_well_counts_once() {
    let search = Search::start();
    let child = search.waiting();
    send(&child, Signal::TERM);
    // Or the system would merge the two.
    std::thread::sleep(Duration::from_millis(20));
    send(&child, Signal::TERM);
    search.expect("DELETE /spare");
    std::thread::sleep(Duration::from_secs(1));
    search.permit();
    let run = search.ended(child);
    assert_eq!(run.code, 143);
    assert_eq!(run.error()["writes"], json!({"done": 2, "in_flight": []}));
}

#[test]
fn a_first_signal_during_it_neither_stops_nor_repeats_it() {
    let search = Search::start();
    let child = search.indexer.command("rebuild end").spawn().unwrap();
    search.expect("DELETE /spare");
    send(&child, Signal::INT);
    std::thread::sleep(Duration::from_secs(1));
    search.permit();
    assert_eq!(search.ended(child).error()["writes"], json!({"done": 2, "in_flight": []}));
    assert!(search.requests.try_recv().is_err());
}

#[test]
fn a_handler_that_blocks_is_waited_for() {
    let search = Search::start();
    search.permit();
    let mut child = search.indexer.command("rebuild block").spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    send(&child, Signal::TERM);
    assert_eq!(search.ended(child).error()["writes"]["done"], 2);
}

#[test]
fn it_runs_when_a_tool_call_is_cancelled_or_its_client_leaves() {
    let search = Search::start();
    let mut client = Client::connect(&search.indexer, "");
    let call = json!({"name": "rebuild", "arguments": {"then": "wait"}});
    client.start("tools/call", call.clone());
    search.expect("GET /tasks/7");
    client.notify("notifications/cancelled", json!({"requestId": 2}));
    search.expect("DELETE /spare");
    search.permit();

    client.start("tools/call", call);
    search.expect("GET /tasks/7");
    search.permit();
    assert_eq!(client.hang_up(), Some(0));
    search.expect("DELETE /spare");
}

#[test]
fn a_tool_is_not_asked_and_saves_only_what_is_safe() {
    let search = Search::start();
    search.permit();
    let mut local = Client::connect(&search.indexer, "");
    assert_eq!(local.call("rebuild", json!({"then": "ask"}))["error"]["param"], "name");
    for key in ["base_url", "headers", "token_helper"] {
        let refusal = local.call("save", json!({"key": key, "value": "a: b"}));
        assert_eq!(refusal["error"]["subtype"], "access_denied", "{key}");
    }
    assert_eq!(local.call("save", json!({"key": "index", "value": "books"}))["ok"], true);

    let mut remote = Client::http(&search.indexer, "");
    let refusal = remote.call("save", json!({"key": "index", "value": "movies"}));
    assert_eq!(refusal["error"]["subtype"], "access_denied");
    assert_eq!(search.indexer.run("config get index").data()["value"], "books");
}
