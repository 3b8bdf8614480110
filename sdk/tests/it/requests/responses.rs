//! What is made of a response whose status says success.

use agent_cli_sdk::http::Content;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, Transcript};
use futures_util::stream;

use super::ways::*;

/// Show the thing.
#[command(name = "get", get = "/thing")]
pub struct Get;

/// Show the thing.
#[command(name = "get", effect = "read")]
pub struct GetByHand;

impl Run for GetByHand {
    type Output = agent_cli_sdk::Json;

    async fn run(self, cx: &Context) -> Result<Self::Output> {
        cx.get("/thing").await
    }
}

/// Make a thing.
#[command(name = "make", post = "/things", idempotency = "optional")]
pub struct Make;

/// Make a thing.
#[command(name = "make", idempotency = "optional")]
pub struct MakeByHand;

impl Run for MakeByHand {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.post("/things").await
    }
}

fn get(content_type: &'static str, body: &[u8]) -> [Transcript; 3] {
    three_ways::<Get, GetByHand>().map(|cli| cli.mock(serving(content_type, body)).run("get"))
}

const UNUSABLE: [(&str, &str); 4] = [
    ("text/html; charset=utf-8", "<!doctype html><title>Log in</title>"),
    ("application/json", "<html>Log in</html>"),
    ("application/json", r#"{"orders": [{"id": 1}, {"i"#),
    ("text/plain", r#"{"orders": ["#),
];

#[test]
fn a_login_page_or_cut_off_json_is_a_decode_failure() {
    for (content_type, body) in UNUSABLE {
        for run in get(content_type, body.as_bytes()) {
            failure(&run, 5, "decode_failure");
            assert!(run.stdout.is_empty() && !run.stderr.contains("write"), "{run}");
        }
    }
}

#[test]
fn after_a_write_that_failure_says_that_the_write_may_have_happened() {
    for (content_type, body) in UNUSABLE {
        for cli in three_ways::<Make, MakeByHand>() {
            let run = cli.mock(serving(content_type, body)).run("make");
            let error = failure(&run, 5, "decode_failure");
            assert_says(&error["message"], "The write may have happened");
        }
    }
}

#[test]
fn an_empty_response_is_null() {
    for (status, body) in [(204, ""), (200, ""), (200, "\r\n")] {
        for cli in three_ways::<Get, GetByHand>() {
            let run = cli.mock(move |_| Ok(reply(status, &[], body))).run("get");
            assert!(run.stdout.ends_with("\"data\":null}\n"), "{run}");
        }
    }
}

#[test]
fn json_is_found_under_any_label_and_keeps_its_digits() {
    for label in ["application/vnd.api+json", "Application/JSON", "text/plain", "text/html", ""] {
        for body in ["{ \"z\": 19.10, \"a\": 1e400 }", "\u{feff}{\"z\":19.10,\"a\":1e400}"] {
            for run in get(label, body.as_bytes()) {
                assert!(run.stdout.contains(r#""data":{"z":19.10,"a":1e400}"#), "{label}: {run}");
            }
        }
    }
}

#[test]
fn text_becomes_a_string() {
    let labels =
        ["text/csv; charset=iso-8859-1", r#"text/plain; Charset="ISO-8859-1"; format=flowed"#];
    for run in labels.into_iter().flat_map(|label| get(label, b"caf\xe9")) {
        assert_eq!(run.data(), "café");
    }
}

#[test]
fn a_binary_response_names_the_flag_and_prints_nothing() {
    for label in ["image/png", "application/octet-stream", "text/plain", ""] {
        for run in get(label, b"\x89PNG\r\n\x1a\n\xff") {
            assert_eq!(failure(&run, 2, "missing_required")["param"], "--output-file");
            assert!(run.stdout.is_empty() && !run.stderr.contains("PNG"), "{run}");
        }
    }
}

/// Show the page.
#[command(name = "page", get = "/page", header = "Accept: text/html")]
struct Page;

/// Show the page.
#[command(name = "page", effect = "read")]
struct PageByHand;

impl Run for PageByHand {
    type Output = String;

    async fn run(self, cx: &Context) -> Result<String> {
        cx.get("/page").header("Accept", "text/html").await
    }
}

#[test]
fn html_that_was_asked_for_is_text() {
    for cli in three_ways::<Page, PageByHand>() {
        assert_eq!(cli.mock(serving("text/html", "<p>Hi")).run("page").data(), "<p>Hi");
    }
}

#[model]
struct Thing {
    #[serde(rename(deserialize = "thingId"))]
    id: u32,
}

/// Show the thing's ID.
#[command(get = "/thing", data = "/result/thing", output = Thing)]
struct Typed;

#[test]
fn data_picks_the_payload_and_output_maps_it() {
    let cli = Harness::new(shop(commands![Typed]));
    let run = |body| cli.clone().on("GET /v1/thing", 200, body).run("typed");

    assert_eq!(run(json!({"result": {"thing": {"thingId": 7, "x": 1}}})).data(), json!({"id": 7}));
    let absent = run(json!({"result": {}}));
    assert_says(&failure(&absent, 5, "decode_failure")["message"], "`/result/thing`");
    let misshapen = run(json!({"result": {"thing": {"thingId": "7"}}}));
    assert_says(&failure(&misshapen, 5, "decode_failure")["message"], "`thingId`");
}

#[test]
fn the_steps_of_an_imported_route_reshape_its_payload() {
    let steps = json!([{"extract": ["hits"]}, {"select": ["n"]}, {"rename": {"n": "price"}}]);
    let route = json!({"path": "/thing", "data": "/result", "steps": steps});
    let cli = imported(json!({"name": "get", "effect": "read", "route": route}));
    let server = serving("application/json", r#"{"result":{"hits":[{"n":19.10,"x":0}]}}"#);
    let run = cli.mock(server).run("get");
    assert!(run.stdout.contains(r#""data":[{"price":19.10}]"#), "{run}");
}

#[test]
fn a_large_response_is_whole_up_to_its_limit_however_it_is_cut() {
    const LIMIT: usize = 5 << 20;
    let serve = |text: &str, chunk: usize| {
        let chunks: Vec<_> = text.as_bytes().chunks(chunk).map(|it| Ok(it.to_vec())).collect();
        let cli = shop(commands![Get]).limits(|it| it.response_bytes = LIMIT);
        let content = move || Content::from_stream(stream::iter(chunks.clone()));
        Harness::new(cli).mock(move |_| Ok(reply(200, &[], content()))).run("get")
    };
    let word = "é".repeat((LIMIT - 6) / 2);
    let full = format!("[ \"{word}\" ]");
    for chunk in [65_537, 1 << 20, LIMIT] {
        assert!(serve(&full, chunk).data() == json!([word]), "in chunks of {chunk}");
        let refused = serve(&format!("{full} "), chunk).error();
        assert_eq!(refused["message"], "The response is larger than the limit of 5 MiB");
    }
}

#[test]
fn text_that_only_starts_like_json_is_text() {
    for body in ["[INFO] started", "[2024-01-01] started", "[1] Done", "{name} is a placeholder"] {
        for run in get("text/plain", body.as_bytes()) {
            assert_eq!(run.data(), body);
        }
    }
}

#[test]
fn json_is_read_in_its_declared_charset_and_from_a_file_store() {
    let utf16: Vec<u8> = r#"["café"]"#.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases = [
        ("application/json; charset=ISO-8859-1", b"[\"caf\xe9\"]".to_vec()),
        ("text/plain; charset=windows-1252", b"[\"caf\xe9\"]".to_vec()),
        ("application/json; charset=utf-16le", utf16.clone()),
        ("application/json", [vec![0xff, 0xfe], utf16].concat()),
        ("application/octet-stream", r#"["café"]"#.into()),
    ];
    for run in cases.iter().flat_map(|(label, body)| get(label, body)) {
        assert_eq!(run.data(), json!(["café"]));
    }
}

/// Make a thing, and show its ID.
#[command(post = "/things", data = "/thing", output = Thing)]
struct MakeTyped;

#[test]
fn a_write_that_is_answered_in_words_has_succeeded() {
    let cases = [
        (201, "application/json", "OK"),
        (201, "", "Created"),
        (201, "text/html", "<html>Created</html>"),
        (202, "text/html", "<p>Queued"),
        (200, "text/html", "OK"),
    ];
    for (status, label, body) in cases {
        let server = move |_: &_| Ok(reply(status, &[("content-type", label)], body));
        for cli in three_ways::<Make, MakeByHand>() {
            assert_eq!(cli.mock(server).run("make").data(), body);
        }
        let typed = Harness::new(shop(commands![MakeTyped])).mock(server).run("make-typed");
        assert!(typed.stdout.ends_with("\"data\":null}\n"), "{typed}");
    }
}

/// Show the table.
#[command(get = "/table", header = "Accept: text/csv")]
struct Table;

#[test]
fn a_login_page_is_not_the_text_that_was_asked_for() {
    let run =
        |body| Harness::new(shop(commands![Table])).mock(serving("text/html", body)).run("table");
    assert_eq!(run("a,b").data(), "a,b");
    assert_says(
        &failure(&run("<p>Log in"), 5, "decode_failure")["message"],
        "in place of text/csv",
    );
}
