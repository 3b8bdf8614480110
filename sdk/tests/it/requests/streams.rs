//! Server-sent events, NDJSON and a handler's own stream.

use agent_cli_sdk::http::Content;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, Transcript};
use futures_util::stream;

use super::failures::classified;
use super::ways::*;

const EVENTS: &str = "text/event-stream; charset=utf-8";
const NDJSON: &str = "application/x-ndjson";

/// Follow changes.
#[command(name = "watch", get = "/events", stream)]
struct Watch;

/// Follow changes.
#[command(name = "watch", effect = "read")]
struct WatchByHand;

impl Run for WatchByHand {
    type Output = Records<Value>;

    async fn run(self, cx: &Context) -> Result<Records<Value>> {
        cx.get("/events").records().await
    }
}

/// The body arrives a byte at a time, so every possible split is met.
fn watch(content_type: &'static str, body: impl AsRef<[u8]>, flags: &str) -> [Transcript; 3] {
    let small = |cli| classified(cli).limits(|it| it.response_bytes = 100);
    three_ways_with::<Watch, WatchByHand>(small).map(|cli| {
        let chunks: Vec<_> = body.as_ref().iter().map(|byte| Ok(vec![*byte])).collect();
        let bytes = move || Content::from_stream(stream::iter(chunks.clone()));
        let cli = cli.mock(move |_| Ok(reply(200, &[("content-type", content_type)], bytes())));
        cli.run(&format!("watch {flags}"))
    })
}

#[test]
fn each_event_is_an_envelope_on_its_own_line() {
    let body = "\u{feff}: hello\r\n\r\nevent: paid\r\nid: 1\r\ndata: {\"é\":\r\ndata: 1}\r\n\r\n\
                id\n\ndata: plain words\n\ndata: [DONE]\n\ndata: 3\n\n";
    for run in watch(EVENTS, body, "") {
        let lines = json_lines(&run.stdout);
        let records: Vec<_> = lines.iter().map(|it| json!([it["data"], it["meta"]])).collect();
        assert_eq!(
            records,
            [json!([{"é": 1}, {"event": "paid", "event_id": "1"}]), json!(["plain words", null])]
        );
        assert_eq!(run.code, 0);
    }
}

#[test]
fn ndjson_may_have_crlf_blank_lines_and_no_last_line_break() {
    for label in [NDJSON, "application/json"] {
        for run in watch(label, "{\"n\": 1}\r\n\r\n[2]\n\"é\"", "--output-format ndjson") {
            assert_eq!((run.code, &*run.stdout), (0, "{\"n\":1}\n[2]\n\"é\"\n"));
        }
    }
}

#[test]
fn a_failure_comes_after_the_records_before_it() {
    let overloaded = "data: 1\n\nevent: error\ndata: {\"message\":\"Overloaded\"}\n\ndata: 2\n\n";
    let endless = format!("1\n\"{}\"\n", "x".repeat(200)).leak();
    let cases = [
        (EVENTS, overloaded, 1, "server_error", "Overloaded"),
        (NDJSON, "1\n{\"cut\":", 5, "decode_failure", "Invalid JSON"),
        (NDJSON, "1\n{\n  \"cut\": 1,\n", 5, "decode_failure", "Invalid JSON"),
        (EVENTS, "data: 1\n\ndata: 2\n", 4, "connection_lost", "ended inside an event"),
        (EVENTS, "data: 1\n\nevent: paid\n", 4, "connection_lost", "ended inside an event"),
        (EVENTS, "data: 1\n\nda", 4, "connection_lost", "ended inside an event"),
        (NDJSON, endless, 5, "decode_failure", "larger than the limit of 100 B"),
        ("application/json", "1\n{\"error\":\"Frozen\"}", 6, "access_denied", "Frozen"),
    ];
    for (label, body, code, subtype, words) in cases {
        for run in watch(label, body, "--output-format ndjson") {
            assert_says(&failure(&run, code, subtype)["message"], words);
            assert_eq!(run.stdout, "1\n{\"unfinished\":");
        }
    }
}

#[test]
fn the_limit_is_on_a_record_and_not_on_the_stream() {
    for run in watch(NDJSON, "{\"n\":1}\n".repeat(100), "--jq .data.n") {
        assert_eq!((run.code, run.stdout), (0, "1\n".repeat(100)));
    }
}

#[model]
struct Tick {
    n: u32,
}

/// Follow ticks.
#[command(get = "/events", stream, data = "/tick", output = Tick)]
struct Ticks;

/// Count, and then fail.
#[command(effect = "read")]
struct Count;

impl Run for Count {
    type Output = Records<Tick>;

    async fn run(self, _: &Context) -> Result<Records<Tick>> {
        let ticks = [Ok(Tick { n: 1 }), Ok(Tick { n: 2 }), Err(Error::api("conflict", "Enough"))];
        Ok(Records::new(stream::iter(ticks)))
    }
}

#[test]
fn data_and_output_apply_to_each_record() {
    let server = serving(NDJSON, "{\"tick\":{\"n\":1,\"x\":0}}\n{\"tick\":{\"n\":2}}\n");
    let cli = Harness::new(shop(commands![Ticks])).mock(server);
    assert_eq!(cli.run("ticks --output-file out").data()["content_type"], NDJSON);
    assert_eq!(std::fs::read_to_string(cli.path("out")).unwrap(), "{\"n\":1}\n{\"n\":2}\n");
}

#[test]
fn a_handler_can_make_its_own_stream() {
    insta::assert_snapshot!(Harness::new(shop(commands![Count])).run("count"), @r#"
    $ shop count
    {"ok":true,"source":"shop","data":{"n":1}}
    {"ok":true,"source":"shop","data":{"n":2}}
    ! {"ok":false,"error":{"type":"api","subtype":"conflict","message":"Enough"}}
    exit 1
    "#);
}

#[test]
fn events_are_read_as_the_standard_says() {
    let body = b"event: lost\n\ndata: a\xff\nunknown\nretry: soon\n\n\
                 id: 7\revent: old\revent: end\rdata\r\r\
                 id: a\0b\ndata:  b\ndata\n\nid:\ndata:\n\n: bye";
    let expected = [
        json!(["a\u{fffd}", null]),
        json!(["", {"event": "end", "event_id": "7"}]),
        json!([" b\n", {"event_id": "7"}]),
        json!(["", null]),
    ];
    for run in watch(EVENTS, body, "") {
        let lines = json_lines(&run.stdout);
        let records: Vec<_> = lines.iter().map(|it| json!([it["data"], it["meta"]])).collect();
        assert_eq!((run.code, &*records), (0, &expected[..]));
    }
}

#[test]
fn a_stream_is_read_by_what_it_is() {
    let cases = [
        ("application/json", "{\n  \"a\": \"}\\\"\"\n}\n[\r\n\r\n  2\n]"),
        ("text/plain", "data: {\"a\":\"}\\\"\"}\n\ndata: [2]\n\ndata: [DONE]"),
        (EVENTS, "{\"a\":\"}\\\"\"}\n[2]\n"),
    ];
    for run in cases.into_iter().flat_map(|it| watch(it.0, it.1, "--output-format ndjson")) {
        assert_eq!((run.code, &*run.stdout), (0, "{\"a\":\"}\\\"\"}\n[2]\n"), "{run}");
    }
    for run in watch(EVENTS, "<!DOCTYPE html>\n<title>Log in</title>\n\n", "") {
        assert_says(&failure(&run, 5, "decode_failure")["message"], "an HTML page");
    }
}

/// Follow ticks that have no wrapper.
#[command(get = "/events", stream, output = Tick)]
struct Bare;

#[test]
fn an_empty_event_does_not_break_a_typed_stream() {
    let server = serving(EVENTS, "event: ping\ndata:\n\ndata: {\"n\":1,\"tick\":{\"n\":1}}\n\n");
    let cli = Harness::new(shop(commands![Ticks, Bare])).mock(server);
    for command in ["ticks", "bare"] {
        let run = cli.run(&format!("{command} --output-format ndjson"));
        assert_eq!((run.code, &*run.stdout), (0, "{\"n\":1}\n"));
    }
}
