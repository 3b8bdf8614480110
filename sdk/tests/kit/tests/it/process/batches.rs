//! Many calls in one real process: its pipes, and the account that it gives after a signal.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use agent_cli_sdk::prelude::{Value, json};
use agent_cli_testkit::{Sandbox, serve};
use axum::extract::Path;
use axum::routing::{get, post};
use axum::{Json, Router};
use rustix::process::{Pid, Signal, kill_process};

/// The server never answers for this bill.
const STUCK: u32 = 2;

/// The CLI, and the bills that its server is asked to pay.
fn bank() -> (Sandbox, mpsc::Receiver<u32>) {
    let (report, paid) = mpsc::channel();
    let pay = move |Path(id): Path<u32>| async move {
        report.send(id).ok();
        if id == STUCK {
            std::future::pending::<()>().await;
        }
        Json(id)
    };
    // Of each eight, the later ones are answered first.
    let show = |Path(id): Path<u32>| async move {
        tokio::time::sleep(Duration::from_millis(u64::from(8 - id % 8) * 5)).await;
        Json(json!({"id": id, "text": "x".repeat(20_000)}))
    };
    let api = Router::new().route("/bills/{id}/pay", post(pay)).route("/bills/{id}", get(show));
    (Sandbox::new(env!("CARGO_BIN_EXE_teller")).env("TELLER_BASE_URL", serve(api)), paid)
}

fn records(count: u32) -> String {
    (0..count).map(|id| format!("{}\n", json!({"id": id}))).collect()
}

fn calls(command: &str, count: u32) -> String {
    (0..count).map(|id| format!("{}\n", json!({"command": command, "args": {"id": id}}))).collect()
}

fn start(teller: &Sandbox, line: &str, stdin: &str) -> Child {
    let mut child = teller.command(line).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    child
}

fn field_of_lines(text: &str, pointer: &str) -> Vec<Value> {
    let field = |line: &str| line.parse::<Value>().unwrap().pointer(pointer).unwrap().clone();
    text.lines().map(field).collect()
}

/// Runs `line` with two calls at a time, and stops it once the stuck bill has held up the rest.
/// Gives stdout and the error.
fn interrupt(
    teller: &Sandbox,
    paid: &mpsc::Receiver<u32>,
    line: &str,
    stdin: &str,
) -> (String, Value) {
    let child = start(teller, &format!("{line} --concurrency 2"), stdin);
    // The stuck one and seven more fill the backlog.
    for _ in 0..10 {
        paid.recv_timeout(Duration::from_secs(60)).unwrap();
    }
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let run = teller.transcript(line, &child.wait_with_output().unwrap());
    assert_eq!(run.code, 143, "{run}");
    let error = field_of_lines(&run.stderr, "/error").pop().unwrap();
    // The last answer may or may not have come in time.
    let unknown = &error["records"]["unknown"];
    assert!([json!([[2, 2]]), json!([[2, 2], [9, 9]])].contains(unknown), "{run}");
    assert_eq!(error["writes"]["in_flight"][0], "POST /bills/2/pay");
    (run.stdout, error)
}

#[test]
fn after_a_signal_a_resumed_run_repeats_no_write() {
    let runs =
        [("settle --each", records(20)), ("pay", records(20)), ("batch", calls("settle", 20))];
    for (line, stdin) in runs {
        let (teller, paid) = bank();
        let (_, error) = interrupt(&teller, &paid, line, &stdin);
        if line != "batch" {
            assert_eq!(error["records"]["not_started"], json!([[10, 19]]));
        }

        let token = error["records"]["resume"].as_str().unwrap();
        let resumed = format!("{line} --resume-records {token}");
        assert_eq!(teller.run_with_stdin(&resumed, stdin.replace('3', "4")).code, 2);
        let run = teller.run_with_stdin(&resumed, stdin);
        assert_eq!(run.code, 0, "{run}");
        assert_eq!(Vec::from_iter(paid.try_iter()), Vec::from_iter(10..20));
    }
}

#[test]
fn a_closed_stdout_loses_no_result_and_starts_no_further_write() {
    let runs = [
        ("settle --each", records(2), vec![0]),
        ("batch", calls("settle", 2), vec![0]),
        ("batch", calls("show", 1) + &calls("settle", 1), vec![]),
    ];
    for (line, stdin, sent) in runs {
        let (teller, paid) = bank();
        let mut child = teller.command(line).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        let run = teller.transcript(line, &child.wait_with_output().unwrap());
        let error = field_of_lines(&run.stderr, "/error").pop().unwrap();
        assert_eq!(error["partial"][0]["index"], 0, "{run}");
        assert_eq!(error["records"]["unknown"], json!([]));
        assert_eq!(Vec::from_iter(paid.try_iter()), sent);
    }
}

#[test]
fn after_a_signal_a_batch_accounts_for_the_lines_that_have_no_answer() {
    let (teller, paid) = bank();
    let (stdout, error) = interrupt(&teller, &paid, "batch", &calls("settle", 20));
    assert_eq!(field_of_lines(&stdout, "/data"), [0, 1]);
    assert_eq!(error["records"]["answered"], json!([[0, 1]]));
    assert_eq!(error["partial"][0]["index"], 3);
    assert_eq!(error["partial"][0]["data"]["data"], 3);
}

#[test]
fn each_line_is_answered_before_the_next_is_written() {
    let (teller, _) = bank();
    for (line, input) in [("batch", calls("show", 3)), ("show --each", records(3))] {
        let mut child = teller.command(line).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (id, line) in input.lines().enumerate() {
            writeln!(stdin, "{line}").unwrap();
            assert_eq!(field_of_lines(&answers.next().unwrap().unwrap(), "/data/id"), [id]);
        }
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_reader_that_pauses_gets_all_results_in_order_and_no_timeout() {
    let (teller, _) = bank();
    let runs = [("batch", calls("show", 48)), ("show --each", records(48))];
    let children =
        runs.map(|(line, stdin)| start(&teller, &format!("{line} --request-timeout 2"), &stdin));
    std::thread::sleep(Duration::from_secs(3));
    for child in children {
        let run = teller.transcript("", &child.wait_with_output().unwrap());
        assert_eq!(run.code, 0, "{}", run.stderr);
        assert_eq!(field_of_lines(&run.stdout, "/data/id"), Vec::from_iter(0..48));
    }
}
