//! `batch` answers each line of stdin with a line of stdout.

use super::*;

/// Calls such as `get a, note b`.
fn calls(calls: &str) -> String {
    let line = |call: &str| {
        let (command, id) = call.split_once(' ').unwrap();
        let mut args = json!({"id": id});
        if command == "note" {
            args["text"] = "hi".into();
        }
        format!("{}\n", json!({"command": command, "args": args}))
    };
    calls.split(", ").map(line).collect()
}

#[test]
fn reads_overlap_and_a_write_runs_alone_unless_asked() {
    let (cli, server) = orders();
    let cli = cli.stdin(calls("get slow, get a, note b, get slow, get c"));
    server.wait_for(2);
    let run = cli.run("batch");
    assert_eq!((run.code, answers(&run).as_str()), (0, "slow a b slow c"));
    let log = server.take_log();
    assert_eq!(log[..2], ["+slow", "+a"]);
    assert_eq!(log[4..6], ["+b", "-b"]);

    server.wait_for(5);
    assert_eq!(answers(&cli.run("--concurrency 5 batch")), "slow a b slow c");
    assert_eq!(server.most_at_once(), 5);
}

#[test]
fn a_failure_or_a_bad_line_has_its_envelope_and_stops_nothing() {
    let server = Server::default();
    let cli = shop(commands![Get, Note]).limits(|limits| limits.input_bytes = 100);
    let bad: &[&[u8]] = &[
        b"get a\n",
        b"[]\n",
        b"\xFF\n",
        br#"{"command":"gte"}"#,
        b"\n \r\n",
        br#"{"command":"doctor"}"#,
        b"\n",
        br#"{"command":"get","id":"a"}"#,
        b"\n",
        &[b'x'; 100_000],
        b"\n",
    ];
    let stdin = [calls("get gone").as_bytes(), &bad.concat(), calls("note b").as_bytes()].concat();
    let run = server.behind(cli).stdin(stdin).run("batch");
    assert_eq!(answers(&run), format!("not_found {}b", "invalid_argument ".repeat(7)));
    assert_eq!(run.code, 1);
    assert_says(&last_error(&run)["message"], "8 of 9 calls failed; the first is on line 1");
}

#[test]
fn a_failure_says_whether_its_write_may_have_happened() {
    let (cli, _) = orders();
    let run = cli.stdin(calls("note gone, note lost")).run("batch");
    let [refused, lost] = json_lines(&run.stdout).try_into().unwrap();
    assert_eq!(refused["error"].get("writes"), None);
    let in_flight = json!({"done": 0, "in_flight": ["POST /v1/orders/lost/notes"]});
    assert_eq!(lost["error"]["writes"], in_flight);
}

#[test]
fn args_have_the_options_of_a_tool_and_the_batch_may_set_some_for_all() {
    let (cli, _) = orders();
    let lines = [
        json!({"command": "cancel", "args": {"id": "a"}}),
        json!({"command": "cancel", "args": {"id": "b", "yes": true}}),
        json!({"command": "note", "args": {"id": "c", "text": "hi", "idempotency_key": "k"}}),
    ];
    let cli = cli.stdin(lines.map(|line| format!("{line}\n")).concat());
    let run = cli.run("batch");
    assert_eq!((run.code, answers(&run).as_str()), (10, "high_risk_write b c"));
    assert_eq!(header(&cli.requests()[1], "idempotency-key"), Some("k"));

    let previews = json_lines(&cli.run("batch --dry-run").stdout);
    assert_eq!(Vec::from_iter(previews.iter().map(|it| &it["dry_run"])), [true; 3]);
    assert_eq!(sent(&cli), [""; 0]);
    assert_eq!(answers(&cli.run("batch --yes")), "a b c");
}

/// List orders.
#[command(get = "/orders", data = "/items", paginate(cursor = "at", next = "/next"))]
struct List;

#[test]
fn a_page_token_also_serves_the_command_line() {
    let page = r#"{"items":[1],"next":"b"}"#;
    let cli = Harness::new(shop(commands![List])).mock(serving("application/json", page));
    let first = cli.clone().stdin(r#"{"command":"list"}"#).run("batch").envelope();
    let token = first["meta"]["pagination"]["next_token"].as_str().unwrap();
    let preview = cli.run(&format!("list --dry-run --next-token {token}")).data();
    assert_eq!(preview["request"]["url"], "https://api.test/v1/orders?at=b");
}

/// Start the night's jobs.
#[command(post = "/orders/own/batch")]
struct Batch;

struct Jobs;

impl Plugin for Jobs {
    fn commands(&self) -> Commands {
        commands![Batch]
    }
}

#[test]
fn it_gives_way_to_a_command_of_an_author_or_a_plugin() {
    for cli in [shop(commands![Get, Batch]), shop(commands![Get]).plugin(Jobs)] {
        let cli = Server::default().behind(cli).stdin(calls("get a"));
        assert_eq!(cli.run("batch --dry-run").data()["request"]["method"], "POST");
        assert_eq!(answers(&cli.run("batch")), "own");
        assert_eq!(answers(&cli.run("cli-batch --concurrency 2")), "a");
    }
}
