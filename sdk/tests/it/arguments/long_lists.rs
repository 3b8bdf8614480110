//! A long list in JSON input is never made a tree, unless a plugin may look into it. Both ways must
//! give the same result.

use agent_cli_sdk::Json;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, Transcript, response};

use super::parcels::sent;
use crate::skills::from_data;

const COUNT: usize = 12_000;
const LINE: &str = r#"{ "unit": "Box", "count": 2.0, "price": 1.10 }"#;
const CANONICAL_LINE: &str = r#"{"unit":"box","count":2,"price":1.10}"#;

#[model]
#[serde(rename_all = "snake_case")]
enum Unit {
    Box,
    Piece,
}

#[model]
struct Line {
    unit: Unit,
    count: u32,
    price: Json,
}

/// Send lines.
#[command(post = "/lines")]
struct Send {
    /// The lines.
    #[arg(max_length = 12_001)]
    lines: Vec<Line>,
    /// A discount.
    rate: Option<f64>,
}

/// Return lines.
#[command(effect = "read")]
struct Echo {
    /// The lines.
    lines: Vec<Line>,
}

impl Run for Echo {
    type Output = Vec<Line>;

    async fn run(self, _: &Context) -> Result<Vec<Line>> {
        Ok(self.lines)
    }
}

struct Onlooker;

impl Plugin for Onlooker {}

fn list(line: &str, last: &str) -> String {
    format!("[{}{last}]", format!("{line},").repeat(COUNT))
}

/// The transcript, and the bodies that were sent.
fn run(command: &str, input: &str) -> (Transcript, Vec<String>) {
    run_line(&format!("{command} --input-file -"), input)
}

fn run_line(line: &str, input: &str) -> (Transcript, Vec<String>) {
    let cli = || cli!().base_url("https://api.test").commands(commands![Send, Echo]);
    let [packed, as_tree] = [cli(), cli().plugin(Onlooker)].map(|cli| {
        let shop = Harness::new(cli).on("POST /lines", 200, json!({})).stdin(input);
        let transcript = shop.run(line);
        let body = |request: &agent_cli_sdk::http::Request| {
            String::from_utf8(request.body().bytes().unwrap().to_vec()).unwrap()
        };
        (transcript, shop.requests().iter().map(body).collect::<Vec<_>>())
    });
    assert!(packed.0.to_string() == as_tree.0.to_string() && packed.1 == as_tree.1);
    packed
}

#[test]
fn it_reaches_a_request_a_handler_and_a_preview_in_canonical_form() {
    let lines = list(LINE, LINE);
    let canonical = list(CANONICAL_LINE, CANONICAL_LINE);

    let (_, sent) = run("send", &format!("\n{{\"rate\": 0.10, \"lines\": {lines}}}"));
    assert!(sent == [format!(r#"{{"lines":{canonical},"rate":0.10}}"#)]);

    let input = format!(r#"{{"lines": {lines}}}"#);
    assert!(run("echo", &input).0.stdout.contains(&canonical));
    assert!(run("send --dry-run", &input).0.stdout.contains(&canonical));
}

#[test]
fn a_fault_in_its_last_item_is_found_before_anything_is_sent() {
    for (last, message) in [
        (r#"{"unit":"box","count":-1,"price":1}"#, "lines[12000].count must be at least 0"),
        (r#"{"unit":"box","count":1,"count":2,"price":1}"#, "duplicate key `count` at line 1"),
        (r#"{"unit":"box","count":1,"price":1e999}"#, "number out of range at line 1"),
        (r#"{"unit":"box"},"#, "trailing comma at line 1"),
        (&format!("{LINE},{LINE}"), "lines must have at most 12001 items"),
    ] {
        let (transcript, sent) = run("send", &format!(r#"{{"lines":{}}}"#, list(LINE, last)));
        assert!(transcript.stderr.contains(message), "{}", transcript.stderr);
        assert!(sent.is_empty());
    }
}

#[test]
fn it_is_refused_where_no_list_belongs() {
    let (transcript, _) = run("send", &format!(r#"{{"rate":{}}}"#, list(LINE, LINE)));
    assert_eq!(transcript.error()["message"], "rate must be a number");
}

#[test]
fn it_may_come_from_a_file_of_its_own() {
    let line = "send --from-file lines=- --rate 0.10";
    let (_, sent) = run_line(line, &format!("\n{}\n", list(LINE, LINE)));
    let canonical = list(CANONICAL_LINE, CANONICAL_LINE);
    assert!(sent == [format!(r#"{{"lines":{canonical},"rate":0.10}}"#)]);

    let (transcript, sent) = run_line(line, &list(LINE, r#"{"unit":"box","count":-1,"price":1}"#));
    assert!(transcript.stderr.contains("[12000].count must be at least 0") && sent.is_empty());
}

#[test]
fn it_never_takes_the_place_of_another_argument() {
    let tags = json!({"type": "array", "items": {"type": "string"}});
    let retag = json!([{
        "name": "retag",
        "imported": true,
        "route": {"method": "PATCH", "path": "/boxes"},
        "params": [
            {"name": "tags", "in": "query", "schema": tags},
            {"name": "new_tags", "wire": "tags", "in": "body", "schema": tags},
        ],
    }]);
    let shop = Harness::new(from_data(json!([]), retag)).mock(|_| Ok(response(200, "{}")));
    let long = format!(r#""tags":{}"#, json!(vec!["a-long-list-of-old-tags"; COUNT]));
    let short = r#""new_tags":["new"]"#;
    for input in [format!("{{{long},{short}}}"), format!("{{{short},{long}}}")] {
        let sent = sent(&shop.clone().stdin(input), "retag --tags old --input-file -");
        assert!(sent == r#"?tags=old{"tags":["new"]}"#);
    }
}
