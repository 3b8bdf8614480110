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
fn watch(content_type: &'static str, body: &'static str, flags: &str) -> [Transcript; 3] {
    let small = |cli| classified(cli).limits(|it| it.response_bytes = 100);
    three_ways_with::<Watch, WatchByHand>(small).map(|cli| {
        let bytes = || Content::from_stream(stream::iter(body.bytes().map(|byte| Ok(vec![byte]))));
        let cli = cli.mock(move |_| Ok(reply(200, &[("content-type", content_type)], bytes())));
        cli.run(&format!("watch {flags}"))
    })
}

#[test]
fn each_event_is_an_envelope_on_its_own_line() {
    let body = "\u{feff}: hello\r\n\r\nevent: paid\r\nid: 1\r\ndata: {\"é\":\r\ndata: 1}\r\n\r\n\
                data:\n\ndata: plain words\n\ndata: [DONE]\n\ndata: 3\n\n";
    for run in watch(EVENTS, body, "") {
        let lines = json_lines(&run.stdout);
        let records: Vec<_> = lines.iter().map(|it| json!([it["data"], it["meta"]])).collect();
        assert_eq!(records, [json!([{"é": 1}, {"event": "paid"}]), json!(["plain words", null])]);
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
    for run in watch(NDJSON, "{\"n\":1}\n".repeat(100).leak(), "--jq .data.n") {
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
