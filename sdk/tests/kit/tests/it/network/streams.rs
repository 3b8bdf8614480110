//! Records leave as they arrive, and a reader may leave first.

use std::io::{BufRead, BufReader};
use std::sync::{Mutex, mpsc};

use agent_cli_sdk::serde_json::json;

use super::server::{Exchange, Server};
use super::{courier, failure};

const EVENTS: &str = "content-type: text/event-stream\r\n";

/// Waits until the test lets the server go on.
type Gate<'a> = &'a dyn Fn();

type GatedScript = fn(&mut Exchange<'_>, Gate<'_>) -> std::io::Result<()>;

fn gated(script: GatedScript) -> (Server, mpsc::Sender<()>) {
    let (open, gate) = mpsc::channel();
    let gate = Mutex::new(gate);
    let wait = move || gate.lock().unwrap().recv().unwrap_or_default();
    (Server::new(move |it| script(it, &wait)), open)
}

/// Each sends 0, 1 and 2, and passes the gate before each.
const SOURCES: [(&str, GatedScript); 4] = [
    ("watch", |it, gate| {
        it.begin(200, EVENTS)?;
        (0..3).inspect(|_| gate()).try_for_each(|n| it.send(format!("data: {n}\n\n")))
    }),
    ("watch", |it, gate| {
        it.begin(200, "content-type: application/x-ndjson\r\n")?;
        (0..3).inspect(|_| gate()).try_for_each(|n| it.send(format!("{n}\n")))
    }),
    ("poll", one_per_request),
    ("list --all-pages", |it, gate| {
        gate();
        let link = format!("link: <?after={}>; rel=next\r\n", it.turn);
        it.answer(200, if it.turn < 2 { &link } else { "" }, format!("[{}]", it.turn))
    }),
];

fn one_per_request(it: &mut Exchange<'_>, gate: Gate<'_>) -> std::io::Result<()> {
    gate();
    it.answer(200, "", it.turn.to_string())
}

#[test]
fn each_record_is_printed_before_the_next_is_sent() {
    for (command, script) in SOURCES {
        let (server, open) = gated(script);
        let courier = courier(&server.origin);
        let mut child =
            courier.command(&format!("{command} --output-format ndjson")).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        for record in ["0", "1", "2"] {
            open.send(()).unwrap();
            assert_eq!(lines.next().unwrap().unwrap(), record, "{command}");
        }
        assert!(lines.next().is_none() && child.wait().unwrap().success(), "{command}");
    }
}

/// Runs `command | head -1`.
fn first_line_only(command: &str, script: GatedScript) -> agent_cli_sdk::testing::Transcript {
    let (server, open) = gated(script);
    let courier = courier(&server.origin);
    let mut child = courier.command(&format!("{command} --output-format ndjson")).spawn().unwrap();
    open.send(()).unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "0");
    drop(open);
    courier.transcript(command, &child.wait_with_output().unwrap())
}

#[test]
fn a_reader_that_has_had_enough_is_no_error() {
    for (command, script) in SOURCES {
        let run = first_line_only(command, script);
        assert_eq!((run.code, &*run.stderr), (0, ""), "{run}");
    }
}

#[test]
fn it_is_one_if_writes_are_left_undone() {
    let run = first_line_only("batch", one_per_request);
    let error = failure(&run, 5, "io_error");
    assert!(error["message"].to_string().contains("writes succeeded before this"), "{run}");
}

#[test]
fn a_stream_that_breaks_or_stalls_is_an_error_after_its_records() {
    for (stalls, subtype) in [(false, "connection_lost"), (true, "timeout")] {
        let server = Server::new(move |it| {
            it.begin(200, &format!("{EVENTS}transfer-encoding: chunked\r\n"))?;
            it.send("9\r\ndata: 1\n\n\r\n")?;
            if stalls { it.hang() } else { Ok(()) }
        });
        let run = courier(&server.origin).run("watch --request-timeout 2");
        failure(&run, 4, subtype);
        assert_eq!(
            run.stdout,
            format!("{}\n", json!({"ok": true, "source": "courier", "data": 1}))
        );
    }
}
