//! `--each` runs any command once for each piped record.

use super::*;

#[test]
fn reads_overlap_and_keep_their_order() {
    let (cli, server) = orders();
    let ids = format!("slow {}", numbers(40));
    let cli = cli.stdin(records(&ids));
    for (flags, most) in [("", 8), ("--concurrency 3", 3), ("--concurrency 1", 1)] {
        server.wait_for(most);
        assert_eq!(answers(&cli.run(&format!("get --each {flags}"))), ids);
        assert_eq!(server.most_at_once(), most);
    }
}

#[test]
fn writes_go_one_at_a_time_unless_asked() {
    let (cli, server) = orders();
    let cli = cli.stdin(records(&numbers(9)));
    for (flags, most) in [("", 1), ("--concurrency 4", 4)] {
        assert_eq!(answers(&cli.run(&format!("note --each {flags}"))), numbers(9));
        assert_eq!(server.most_at_once(), most);
    }
}

#[test]
fn a_flag_beats_the_record_and_the_record_a_setting() {
    let (cli, _) = orders();
    let stdin = r#"{"id":7,"text":"own","public":true,"other":1} {"id":"8","public":true}"#;
    let cli = cli.stdin(stdin).env("SHOP_TEXT", "set");
    let bodies = || Vec::from_iter(cli.requests().iter().map(body));

    let run = cli.run("note --each");
    assert_eq!(answers(&run), "7 8");
    assert_eq!(bodies(), [r#"{"text":"own"}"#, r#"{"text":"set"}"#]);
    let [warning] = json_lines(&run.stderr).try_into().unwrap();
    assert_eq!(warning["notice"]["type"], "unused_field");

    cli.run("note --each --text flag --public=false");
    assert_eq!(bodies(), [r#"{"text":"flag","public":false}"#; 2]);
}

#[test]
fn an_empty_stdin_is_not_taken_for_a_failed_record() {
    let (cli, _) = orders();
    for command in ["get --each", "note --each"] {
        let error = failure(&cli.clone().stdin("").run(command), 2, "missing_required");
        assert_eq!(error["message"], "stdin is empty; the command before this may have failed");
        assert_eq!(error.get("records"), None);
    }
}

#[test]
fn it_takes_whatever_a_pipe_or_a_file_may_hold() {
    let (cli, _) = orders();
    let list = json!([{"id": "a", "expand": "all"}, {"id": "b"}]);
    let envelope = |complete: bool| {
        let meta = json!({"pagination": {"complete": complete}});
        json!({"ok": true, "source": "x", "data": list, "meta": meta}).to_string()
    };
    let lines = format!("\u{feff}{}\r\n\r\n{}", list[0], list[1]);
    let utf_16 = lines.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 4] =
        [envelope(true).into(), format!("{list:#}").into(), lines.into_bytes(), utf_16];
    for stdin in forms {
        assert_eq!(answers(&cli.clone().stdin(stdin).run("get --each")), "a b");
        assert_eq!(sent(&cli), ["GET /orders/a", "GET /orders/b"]);
    }

    let partial = cli.clone().stdin(envelope(false));
    assert_says(&failure(&partial.run("get --each"), 2, "invalid_argument")["hint"], "--all-pages");
    assert_eq!(answers(&partial.run("get --each --allow-partial")), "a b");
    assert_eq!(cli.clone().stdin("[]").run("note --each").code, 0);
    failure(&cli.run("note --each"), 2, "missing_required");
    failure(&cli.terminal(80).run("get --each --json"), 2, "invalid_argument");
}

#[test]
fn no_write_is_sent_unless_all_records_are_valid() {
    let (cli, _) = orders();
    let faults: [(&[u8], _); 6] = [
        (br#"{"id":"c"}"#, "index 2"),
        (br#"{"id":"..","text":"hi"}"#, "index 2"),
        (br#"{"id":"c","id":"d","text":"hi"}"#, "twice"),
        (b"7", "not an object"),
        (br#"{"unfinished":"#, "line 3"),
        (b"{\"id\":\"\xE9\",\"text\":\"hi\"}", "line 3"),
    ];
    for (fault, words) in faults {
        let run = cli.clone().stdin([records("a b").as_bytes(), fault].concat()).run("note --each");
        assert_eq!(run.code, 2, "{run}");
        assert_says(&run.error()["message"], words);
    }
    assert_eq!(sent(&cli), [""; 0]);
}

#[test]
fn the_results_of_a_run_that_failed_halfway_do_not_pass_for_all_in_a_pipe() {
    let (cli, _) = orders();
    let halfway = cli.clone().stdin(records("a b gone d"));
    assert_eq!(answers(&halfway.run("get --each --concurrency 1")), "a b interrupted");
    for flags in ["", "--pick id", "--output-format ndjson", "--output-file -"] {
        let results = halfway.run(&format!("get --each {flags}")).stdout;
        sent(&cli);
        failure(&cli.clone().stdin(results).run("cancel --each --yes"), 2, "invalid_argument");
        assert_eq!(sent(&cli), [""; 0]);
    }
    // Bare words may go to any program, which would take a mark for one of them.
    assert_eq!(halfway.run("get --each --concurrency 1 --jq .data.id").stdout, "a\nb\n");
    assert_eq!(cli.stdin(records("gone")).run("get --each").stdout, "");
}

#[test]
fn one_confirmation_serves_all_and_a_dry_run_needs_none() {
    let (cli, _) = orders();
    let cli = cli.stdin(records("a b"));
    failure(&cli.run("cancel --each"), 10, "high_risk_write");
    let previews = json_lines(&cli.run("cancel --each --dry-run").stdout);
    assert_eq!(previews[1]["dry_run"], true);
    assert_eq!(previews[1]["data"]["request"]["url"], "https://api.test/v1/orders/b");
    assert_eq!(sent(&cli), [""; 0]);
    assert_eq!(answers(&cli.run("cancel --each --yes")), "a b");
}

#[test]
fn results_take_any_format() {
    let (cli, _) = orders();
    let cli = cli.stdin(records("a b"));
    let printed = |flags: &str| cli.run(&format!("get --each {flags}")).stdout;
    assert_eq!(printed("--output-format ndjson"), "{\"id\":\"a\"}\n{\"id\":\"b\"}\n");
    assert_eq!(printed("--output-format csv --pick id"), "id\na\nb\n");
    assert_eq!(printed("--jq .data.id"), "a\nb\n");
    printed("--output-file out");
    assert_eq!(
        std::fs::read_to_string(cli.path("out")).unwrap(),
        printed("--output-format ndjson")
    );
}

#[test]
fn each_result_and_a_failure_have_the_headers_of_their_own_call() {
    let cli = Harness::new(shop(commands![Get])).mock(|request| {
        let path = request.uri().path();
        Ok(reply(if path.ends_with("gone") { 404 } else { 200 }, &[("x-path", path)], "{}"))
    });
    let run = cli.stdin(records("a b gone")).run("get --each --show-headers");
    let results = json_lines(&run.stdout).into_iter().filter(|line| line["ok"] == true);
    let lines = Vec::from_iter(results.chain(json_lines(&run.stderr)));
    let paths = Vec::from_iter(lines.iter().map(|line| &line["meta"]["headers"]["x-path"]));
    assert_eq!(paths, ["/v1/orders/a", "/v1/orders/b", "/v1/orders/gone"]);
}

/// List an order's lines.
#[command(get = "/orders/{id}/lines", data = "/items", paginate(cursor = "at", next = "/next"))]
struct Lines {
    /// Which.
    id: String,
}

#[test]
fn each_result_says_whether_its_list_is_whole() {
    let page = r#"{"items":[{"n":1},{"n":2}],"next":"b"}"#;
    let cli = Harness::new(shop(commands![Lines])).mock(serving("application/json", page));
    let cli = cli.stdin(records("a b"));
    let run = cli.run("lines --each");
    assert_eq!(json_lines(&run.stdout)[1]["meta"]["pagination"]["complete"], false);
    let run = cli.run("lines --each --output-format csv");
    assert_eq!(run.stdout, "n\n1\n2\n1\n2\n");
    assert_eq!(json_lines(&run.stderr).len(), 1, "{run}");
}

#[test]
fn after_a_failure_the_error_accounts_for_each_record_and_the_rest_can_follow() {
    let (cli, _) = orders();
    let cli = cli.stdin(records("slow gone c lost e f"));
    let run = cli.run("note --each --concurrency 4");
    assert_eq!((run.code, answers(&run).as_str()), (1, "slow interrupted"));
    let error = last_error(&run);
    let token = error["records"]["resume"].as_str().unwrap();
    let expected = json!({
        "total": 6, "done": [[0, 0], [2, 2]], "failed": [[1, 1]], "unknown": [[3, 3]],
        "not_started": [[4, 5]], "resume": token,
    });
    assert_eq!(error["records"], expected);
    assert_eq!(error["partial"], json!([{"index": 2, "data": {"id": "c"}}]));
    assert_eq!(sent(&cli).len(), 4);

    let other = cli.clone().stdin(records("gone c lost e f g"));
    failure(&other.run(&format!("note --each --resume-records {token}")), 2, "invalid_argument");
    assert_says(&error["hint"], &token.replace("0,2-3@", "0-3@"));
    // The record that failed is tried again, unless its index is added.
    let again = last_error(&cli.run(&format!("note --each --resume-records {token}")));
    assert_eq!(again["records"]["skipped"], json!([[0, 0], [2, 3]]));
    assert_eq!(sent(&cli), ["POST /orders/gone/notes"]);
    assert_eq!(answers(&cli.run(&format!("note --each --resume-records 1,{token}"))), "e f");
}

#[test]
fn a_token_resumes_only_the_command_that_gave_it_with_the_key_that_it_had() {
    let (cli, _) = orders();
    let cli = cli.stdin(records("a lost c"));
    let changes = [
        ("note", "cancel --yes"),
        ("note --idempotency-key k", "note --idempotency-key other"),
        ("note --idempotency-key k", "note"),
    ];
    for (first, second) in changes {
        let token = last_error(&cli.run(&format!("{first} --each")))["records"]["resume"].take();
        assert_eq!(sent(&cli).len(), 2);
        let run = cli.run(&format!("{second} --each --resume-records {}", token.as_str().unwrap()));
        assert_says(&failure(&run, 2, "invalid_argument")["message"], "another command");
        assert_eq!(sent(&cli), [""; 0]);
    }
}

#[test]
fn a_write_that_the_command_line_fills_whole_is_not_repeated_for_each_record() {
    let (cli, _) = orders();
    let run = cli.clone().stdin(records("a b")).run("note forgotten --text hi --each");
    assert_says(&failure(&run, 2, "invalid_argument")["message"], "repeat one write");
    assert_eq!(sent(&cli), [""; 0]);
    assert_eq!(answers(&cli.stdin(records("a")).run("note given --text hi --each")), "given");
}

#[test]
fn a_record_keeps_its_key_at_any_pace_and_in_a_resumed_run() {
    let (cli, _) = orders();
    let line = "note --each --idempotency-key k";
    let cli = cli.stdin(records("a lost a b"));
    cli.run(&format!("{line} --concurrency 4"));
    let all = keys(&cli);
    assert_eq!(all[2], format!("{}.write-2", all[0]));

    let token = last_error(&cli.run(line))["records"]["resume"].take();
    assert_eq!(keys(&cli), all[..2]);
    // With a key, the write that may have happened is safe to repeat.
    cli.run(&format!("{line} --concurrency 4 --resume-records {}", token.as_str().unwrap()));
    assert_eq!(keys(&cli), all[1..]);
    cli.clone().stdin(r#"{"seen":5,"text":"hi","id":"b"}"#).run(line);
    assert_eq!(keys(&cli), all[3..]);
}

/// Ship an order.
#[command]
struct Ship {
    /// Which.
    id: String,
}

impl Run for Ship {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.post("/orders/packed/parcels").send().await?;
        cx.post("/orders/{id}/shipments").param("id", self.id).await
    }
}

#[test]
fn a_record_that_was_done_in_part_is_unknown() {
    let cli = Server::default().behind(shop(commands![Ship])).stdin(records("a gone"));
    let error = last_error(&cli.run("ship --each"));
    assert_eq!(error["records"]["unknown"], json!([[1, 1]]));
    assert_eq!(error.get("retryable"), None);
}

#[test]
fn a_record_cannot_name_a_local_file() {
    let photo = json!({"name": "photo", "flag": "photo", "in": "body", "required": true,
        "schema": {"type": "string", "format": "binary"}});
    let route = json!({"method": "POST", "path": "/photos", "body": "multipart"});
    let cli = imported(json!({"name": "add", "params": [photo], "route": route}));
    std::fs::write(cli.path("private"), "x").unwrap();
    let run = cli.clone().stdin(r#"{"photo":"private"}"#).run("add --each");
    assert_says(&failure(&run, 2, "invalid_argument")["message"], "names a file");
}

#[test]
fn a_flag_that_could_not_be_honoured_is_refused() {
    let (cli, _) = orders();
    let cli = cli.stdin(records("a"));
    let lines = [
        "get a --concurrency 2",
        "get --each --concurrency 0",
        "note --each --resume-records 0",
        "commands --each",
    ];
    for line in lines {
        failure(&cli.run(line), 2, "invalid_argument");
    }
    assert_eq!(sent(&cli), [""; 0]);
}

#[test]
fn a_number_is_sent_as_text_with_the_digits_that_it_has() {
    let stdin = r#"{"id":1.50} {"id":123456789012345678901234}"#;
    assert_eq!(
        answers(&orders().0.stdin(stdin).run("get --each")),
        "1.50 123456789012345678901234"
    );
}

#[test]
fn a_record_that_fills_nothing_is_not_replaced_by_a_setting() {
    let cli = orders().0.stdin(r#"{"words":"own"}"#).env("SHOP_TEXT", "set");
    let error = failure(&cli.run("note a --each"), 2, "missing_required");
    assert_says(&error["message"], "has no key `text`");
    assert_eq!(sent(&cli), [""; 0]);
}

#[test]
fn a_result_that_cannot_be_printed_is_in_the_error() {
    let run = orders().0.stdin(records("1 b c")).run("note --each --jq .data.id|tonumber");
    assert_eq!(run.stdout, "1\n");
    assert_eq!(last_error(&run)["partial"], json!([{"index": 1, "data": {"id": "b"}}]));
}

/// Pack an order.
#[command(
    post = "/orders/{id}/parcels",
    task(id = "/id", poll = "/jobs/{task}", status = "/state", done = "done", failed = "failed")
)]
struct Pack {
    /// Which.
    id: String,
}

#[test]
fn a_record_whose_task_was_not_seen_to_end_is_unknown() {
    let cli = Harness::new(shop(commands![Pack])).mock(|request| {
        let path = request.uri().path();
        let id = path.split('/').nth(3).unwrap();
        let status = if path.ends_with("/jobs/hidden") { 403 } else { 200 };
        Ok(reply(status, &[], json!({"id": id, "state": id}).to_string()))
    });
    let run = cli.stdin(records("done hidden done")).run("pack --each --await");
    let records = &last_error(&run)["records"];
    assert_eq!((&records["done"], &records["unknown"]), (&json!([[0, 0]]), &json!([[1, 1]])));
    assert_eq!(records["tasks"], json!([{"index": 1, "task_id": "hidden"}]));
    assert_says(&records["resume"], "0-1@");
}
