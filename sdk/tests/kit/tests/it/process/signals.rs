//! A signal ends a call with an account of what it did, and loses nothing.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use std::{fs, thread};

use agent_cli_sdk::prelude::{Value, json};
use agent_cli_sdk::testing::Transcript;
use agent_cli_testkit::{Sandbox, serve, succeed};
use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use futures_util::{StreamExt, stream};
use rustix::process::{Pid, Signal, kill_process};

const SIGNALS: [(Signal, u8); 3] = [(Signal::INT, 130), (Signal::TERM, 143), (Signal::HUP, 129)];
const ROUNDS: usize = 50;
const STATEMENT_CHUNKS: usize = 12;

/// The CLI, and a server that reports each step of its work and then takes a moment.
struct Bank {
    teller: Sandbox,
    steps: mpsc::Receiver<String>,
    random: fastrand::Rng,
}

impl Bank {
    fn open() -> Self {
        let (report, steps) = mpsc::channel();
        let step = move |name: String| {
            report.send(name).ok();
            tokio::time::sleep(Duration::from_millis(2))
        };
        let origin = serve(api(step));
        let teller = Sandbox::new(env!("CARGO_BIN_EXE_teller"))
            .env("TELLER_BASE_URL", &origin)
            .env("TELLER_HOME", "state");
        Self { teller, steps, random: fastrand::Rng::with_seed(11) }
    }

    fn start(&self, line: &str, stdin: &str) -> Child {
        fs::write(self.teller.path("audit.jsonl"), "").unwrap();
        let mut child = self.teller.command(line).spawn().unwrap();
        if !stdin.is_empty() {
            child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        }
        child
    }

    fn next_step(&self) -> String {
        self.steps.recv_timeout(Duration::from_secs(60)).unwrap()
    }

    /// Sends some signal at a random moment soon after one of the first `steps`. Gives the run, and
    /// every step that the server saw of it. The audit log must have the run's true exit.
    fn interrupt(&mut self, line: &str, stdin: &str, steps: usize) -> (Transcript, Vec<String>) {
        let child = self.start(line, stdin);
        let mut seen: Vec<_> =
            (0..self.random.usize(1..=steps)).map(|_| self.next_step()).collect();
        thread::sleep(Duration::from_micros(self.random.u64(..3000)));
        let (signal, code) = SIGNALS[self.random.usize(..SIGNALS.len())];
        let run = self.signal(child, signal);
        assert!(run.code == code || run.code == 0, "{run}");
        assert_eq!(self.audit()["exit"], run.code, "{run}");

        // Connections are served in turn, so this comes after whatever the run has sent.
        self.teller.clone().env("TELLER_TOKEN", "t").run("balance").data();
        seen.extend(self.steps.try_iter());
        (run, seen)
    }

    fn signal(&self, mut child: Child, signal: Signal) -> Transcript {
        let _kept_open = child.stdin.take();
        kill_process(Pid::from_child(&child), signal).unwrap();
        self.teller.transcript("", &child.wait_with_output().unwrap())
    }

    /// The first line of the audit log.
    fn audit(&self) -> Value {
        let log = fs::read_to_string(self.teller.path("audit.jsonl")).unwrap();
        log.lines().next().expect("a line in the audit log").parse().unwrap()
    }
}

fn api<F: Future<Output = ()> + Send + 'static>(
    step: impl Fn(String) -> F + Clone + Send + Sync + 'static,
) -> Router {
    let [paid, started, polled, sent, streamed, renewed] = [(); 6].map(|()| step.clone());
    let pay = move |Path(id): Path<u32>| async move {
        paid(format!("POST /bills/{id}/pay")).await;
        if id == 999 {
            std::future::pending::<()>().await;
        }
        Json(id)
    };
    let start = move || async move {
        started("POST /jobs".to_owned()).await;
        Json(json!({"id": "j1"}))
    };
    let poll = move || async move {
        polled("poll".to_owned()).await;
        Json(json!({"state": "running"}))
    };
    let statement = move || async move {
        let chunks = stream::iter(0..STATEMENT_CHUNKS).then(move |_| sent("chunk".to_owned()));
        Body::from_stream(chunks.map(|()| Ok::<_, std::io::Error>(vec![0xFF; 1000])))
    };
    let payments = move || async move {
        let silence = stream::once(async move { streamed("silence".to_owned()).await })
            .then(|()| std::future::pending());
        Body::from_stream(stream::iter([Ok::<_, std::io::Error>("1\n2\n")]).chain(silence))
    };
    // Each refresh token works once, and each access token is due at once.
    let generation = Arc::new(Mutex::new(0));
    let token = move |Form(form): Form<HashMap<String, String>>| async move {
        let next = {
            let mut generation = generation.lock().unwrap();
            if form["refresh_token"] != format!("refresh-{generation}") {
                return (StatusCode::BAD_REQUEST, Json(json!({"error": "invalid_grant"})));
            }
            *generation += 1;
            *generation
        };
        renewed("refresh".to_owned()).await;
        let tokens = json!({"access_token": format!("access-{next}"), "refresh_token": format!("refresh-{next}"), "expires_in": 0});
        (StatusCode::OK, Json(tokens))
    };
    Router::new()
        .route("/bills/{id}/pay", post(pay))
        .route("/jobs", post(start))
        .route("/jobs/j1", get(poll))
        .route("/statement", get(statement))
        .route("/payments", get(payments))
        .route("/balance", get(async || Json(0)))
        .route("/token", post(token))
}

/// The error's writes must be all that the server saw, and perhaps one more that was on its way.
fn assert_accounts_for(writes: &Value, seen: &[String]) {
    let seen: Vec<_> = seen.iter().filter(|step| step.starts_with("POST")).collect();
    let done = writes["done"].as_u64().unwrap() as usize;
    let unanswered: Vec<_> = seen[done..].iter().map(|it| json!(it)).collect();
    assert!(writes["in_flight"].as_array().unwrap().starts_with(&unanswered), "{writes} {seen:?}");
}

#[test]
fn piped_writes_are_accounted_for() {
    let mut bank = Bank::open();
    let bills: String = (0..200).map(|id| format!("{{\"id\":{id}}}\n")).collect();
    let mut interrupted = 0;
    for _ in 0..ROUNDS {
        let (run, seen) = bank.interrupt("pay", &bills, 8);
        if run.code == 0 {
            continue;
        }
        interrupted += 1;
        let error = run.error();
        assert_accounts_for(&error["writes"], &seen);
        assert_eq!(bank.audit()["error"]["writes"], error["writes"]);
        let entry = |id| json!({"index": id, "record": {"id": id}, "data": id});
        let done = 0..error["writes"]["done"].as_u64().unwrap();
        assert_eq!(error["partial"], done.map(entry).collect::<Value>());
    }
    assert!(interrupted > ROUNDS / 2);
}

#[test]
fn a_task_is_accounted_for_and_can_be_resumed() {
    let mut bank = Bank::open();
    let mut waiting = 0;
    for _ in 0..ROUNDS {
        let (run, seen) = bank.interrupt("close --await", "", 2);
        let error = run.error();
        assert_accounts_for(&error["writes"], &seen);
        if error["writes"]["done"] == 1 {
            waiting += 1;
            assert_eq!(error["task_id"], "j1");
            assert_eq!(error["hint"], "teller close --resume-task j1");
            assert_eq!(bank.audit()["error"]["task_id"], "j1");
        }
    }
    assert!(waiting > 0);
}

#[test]
fn a_download_is_whole_or_leaves_the_earlier_file_and_nothing_else() {
    let mut bank = Bank::open();
    for _ in 0..ROUNDS {
        fs::write(bank.teller.path("out"), "earlier").unwrap();
        let (run, _) = bank.interrupt("save --output-file out", "", STATEMENT_CHUNKS);
        let expected =
            if run.code == 0 { vec![0xFF; STATEMENT_CHUNKS * 1000] } else { "earlier".into() };
        assert!(fs::read(bank.teller.path("out")).unwrap() == expected, "{run}");
        assert_eq!(fs::read_dir(bank.teller.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_login_survives_a_rotating_refresh() {
    let mut bank = Bank::open();
    let origin = bank.teller.run("config get base_url").data()["value"].take();
    let client = json!({"id": "teller", "token_url": format!("{}/token", origin.as_str().unwrap()), "secret_in_body": false});
    let grant = json!({"flow": "device", "client": client, "refresh_token": "refresh-0", "issued_at": 0, "expires_at": 1, "scopes": []});
    let login = json!({"origin": origin, "secrets": {"TOKEN": "access-0"}, "grant": grant});
    fs::create_dir_all(bank.teller.path("state/credentials")).unwrap();
    let stored = bank.teller.path("state/credentials/default.json");
    fs::write(&stored, json!({"format": 1, "login": login}).to_string()).unwrap();

    let mut refreshes = 0;
    for _ in 0..ROUNDS {
        refreshes += bank.interrupt("balance", "", 1).1.len();
        let saved: Value = fs::read_to_string(&stored).unwrap().parse().unwrap();
        assert_eq!(saved["login"]["grant"]["refresh_token"], format!("refresh-{refreshes}"));
    }
}

#[test]
fn a_handler_that_is_blocked_on_stdin_is_ended_with_its_account() {
    let bank = Bank::open();
    let mut child = bank.start("annotate", "");
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let run = bank.signal(child, Signal::TERM);
    assert_eq!(run.code, 143);
    assert_eq!(run.error()["writes"], json!({"done": 1, "in_flight": []}));
    assert_eq!(bank.audit()["exit"], 143);
}

#[test]
fn waiting_for_piped_input_or_for_a_fifos_reader_ends_too() {
    let bank = Bank::open();
    succeed(Command::new("mkfifo").arg(bank.teller.path("fifo")));
    for line in ["pay", "save --output-file fifo"] {
        let child = bank.start(line, "");
        thread::sleep(Duration::from_millis(200));
        // 255 is death by the signal itself, which a shell also reports as 143.
        assert!(matches!(bank.signal(child, Signal::TERM).code, 143 | 255), "{line}");
    }
    assert!(bank.steps.try_recv().is_err());
}

#[test]
fn a_stopped_stream_keeps_its_records_and_does_not_look_complete() {
    let bank = Bank::open();
    let mut child = bank.start("watch --output-format ndjson", "");
    let mut first = [0; 4];
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut first).unwrap();
    assert_eq!(&first, b"1\n2\n");
    assert_eq!(bank.signal(child, Signal::INT).stdout, r#"{"unfinished":"#);

    let child = bank.start("watch --output-file out", "");
    let has_records = |entry: fs::DirEntry| fs::read(entry.path()).is_ok_and(|it| it == b"1\n2\n");
    while !fs::read_dir(bank.teller.path("")).unwrap().flatten().any(has_records) {
        thread::sleep(Duration::from_millis(5));
    }
    let error = bank.signal(child, Signal::INT).error();
    assert_eq!(error["message"], "The call was interrupted. The records so far are in out.partial");
    assert_eq!(fs::read_to_string(bank.teller.path("out.partial")).unwrap(), "1\n2\n");
    assert!(!bank.teller.path("out").exists());
}

#[test]
fn under_nohup_a_hang_up_is_still_ignored() {
    let bank = Bank::open();
    let line = format!("{} close --await", env!("CARGO_BIN_EXE_teller"));
    let child = bank.teller.with_binary("nohup").command(&line).spawn().unwrap();
    bank.next_step();
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert_eq!([bank.next_step(), bank.next_step()], ["poll", "poll"]);
    assert_eq!(bank.signal(child, Signal::TERM).code, 143);
}

#[test]
fn a_write_that_outlasts_its_mcp_server_is_logged_as_cut_short() {
    for signal in [None, Some(Signal::TERM)] {
        let bank = Bank::open();
        let mut server = bank.start("mcp serve", "");
        let info = json!({"name": "test", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info});
        let call = json!({"name": "pay", "arguments": {"bills": [{"id": 1}, {"id": 999}]}});
        for (id, method, params) in [(1, "initialize", hello), (2, "tools/call", call)] {
            let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
            writeln!(server.stdin.as_ref().unwrap(), "{message}").unwrap();
        }
        assert_eq!(
            [bank.next_step(), bank.next_step()],
            ["POST /bills/1/pay", "POST /bills/999/pay"]
        );
        match signal {
            Some(signal) => assert_eq!(bank.signal(server, signal).code, 143),
            None => assert!(server.wait().unwrap().success()),
        }
        let log = fs::read_to_string(bank.teller.path("audit.jsonl")).unwrap();
        let paid: Value = log.lines().find(|line| line.contains("bills")).unwrap().parse().unwrap();
        assert_eq!(paid["exit"], if signal.is_some() { 143 } else { 5 });
        assert_eq!(
            paid["error"]["writes"],
            json!({"done": 1, "in_flight": ["POST /bills/999/pay"]})
        );
    }
}
