//! Records from an operation that also answers JSON, over real connections that stay open.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Child;

use agent_cli_sdk::serde_json::{self, Value, json};
use agent_cli_testkit::Sandbox;

use super::{JSON, answering};
use crate::support::{openapi, tool, write};

const PLAIN: &str =
    "  /it: {get: {operationId: act, responses: {200: {content: {application/json: {}}}}}}";
const LIST_OR_WATCH: &str = "
  /it:
    get:
      operationId: act
      parameters: [{name: watch, in: query, schema: {type: boolean}}]
      responses: {200: {content: {application/json: {}, application/json;stream=watch: {}}}}
";
const GATEWAY: &str = "
  /it:
    post:
      operationId: act
      responses:
        200: {description: A successful response.(streaming responses), content: {application/json: {}}}
";
const PAGED: &str = "[paging]\nact = { by = 'link', data = '/items' }";
const TWO: &str = "{\"n\":1}\n{\"n\":2}\n";

/// The tool, with a document whose server sends `start` as one chunk of JSON and then nothing more.
pub(super) fn with_endless(paths: &str, settings: &str, start: &'static str) -> Sandbox {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut open = Vec::new();
        for mut connection in listener.incoming().flatten() {
            BufReader::new(&connection).lines().map_while(Result::ok).find(String::is_empty);
            let head =
                "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ntransfer-encoding: chunked";
            write!(connection, "{head}\r\n\r\n{:x}\r\n{start}\r\n", start.len()).unwrap();
            open.push(connection);
        }
    });
    let tool = tool();
    write(&tool, "api.yaml", &openapi(paths).replace("https://api.test", &origin));
    write(&tool, "settings.toml", &format!("{settings}\n[rename]\nact = 'act'"));
    tool
}

pub(super) fn line(args: &str) -> String {
    format!("run api.yaml --name shop --settings settings.toml -- {args}")
}

/// The first line of JSON that `is_wanted`, while the process is still running.
fn first_line(mut child: Child, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    let found = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).find(is_wanted);
    assert!(child.try_wait().unwrap().is_none());
    child.kill().unwrap();
    child.wait().unwrap();
    found.unwrap()
}

pub(super) fn over_mcp(tool: &Sandbox, arguments: &Value) -> Value {
    let mut child = tool.command(&line("mcp serve --request-timeout 2")).spawn().unwrap();
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let call = json!({"name": "act", "arguments": arguments});
    for message in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
    ] {
        writeln!(child.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
    let answer = first_line(child, |it| it["id"] == 2);
    serde_json::from_str(answer["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
}

#[test]
fn the_first_record_is_printed_before_there_is_a_second() {
    for (paths, settings, args) in
        [(LIST_OR_WATCH, PAGED, "act --watch"), (GATEWAY, "", "act"), (PLAIN, "", "act")]
    {
        let tool = with_endless(paths, settings, "{\"n\":1}\n");
        let child = tool.command(&line(args)).spawn().unwrap();
        assert_eq!(first_line(child, |_| true)["data"], json!({"n": 1}), "{paths}");
    }
}

#[test]
fn max_items_ends_a_watch() {
    let run = with_endless(LIST_OR_WATCH, PAGED, TWO).run(&line("act --watch --max-items 1"));
    assert_eq!((run.code, run.data()), (0, json!({"n": 1})));
}

#[test]
fn a_tool_call_ends_and_keeps_its_records() {
    let watch = with_endless(LIST_OR_WATCH, PAGED, TWO);
    let envelope = over_mcp(&watch, &json!({"watch": true, "max_items": 2}));
    assert_eq!(envelope["data"], json!([{"n": 1}, {"n": 2}]));
    assert_eq!(envelope["meta"]["complete"], false);

    let write = over_mcp(&with_endless(GATEWAY, "", TWO), &json!({}));
    assert_eq!(write["error"]["partial"], json!([{"n": 1}, {"n": 2}]));
}

#[test]
fn an_sdk_gets_one_envelope_unless_its_method_is_a_stream() {
    let sdk = "--expect-cli shop@1.0.0";
    let envelope = answering(PLAIN, "", &[(200, JSON, TWO)]).run(&format!("act {sdk}")).envelope();
    assert_eq!(envelope["data"], json!([{"n": 1}, {"n": 2}]));
    assert_eq!(envelope["meta"]["complete"], true);
    let stream = answering(GATEWAY, "", &[(200, JSON, TWO)]).run(&format!("act {sdk}"));
    assert_eq!(stream.stdout.lines().count(), 2);
}

#[test]
fn events_and_lines_are_records_whatever_the_document_says() {
    let events = "data: {\"n\":1}\n\ndata: {\"n\":2}\n\ndata: [DONE]\n\n";
    let replies: [super::Reply; 3] = [
        (200, &[("content-type", "text/event-stream")], events),
        (200, &[("content-type", "application/x-ndjson")], TWO),
        (200, JSON, TWO),
    ];
    let cli = answering(PLAIN, "", &replies);
    for _ in replies {
        assert_eq!(cli.run("act --output-format ndjson").stdout, TWO);
    }
}

#[test]
fn one_value_keeps_its_envelope_however_it_is_laid_out() {
    for body in ["[{},{}]\n", "[\n  {},\n  {}\n]\n", "[{}\n,{}]", "[[]\n,[]]\n\n"] {
        let envelope = answering(PLAIN, "", &[(200, JSON, body)]).run("act").envelope();
        assert_eq!(envelope["meta"], json!({"count": 2}), "{body}");
    }
    let list = answering(LIST_OR_WATCH, PAGED, &[(200, JSON, "{\"items\":[1]}\n")]);
    assert_eq!(list.run("act --watch=false").envelope()["meta"]["pagination"]["complete"], true);
}

#[test]
fn a_gateways_last_record_may_be_an_error() {
    let body = "{\"result\":1}\n{\"error\":{\"message\":\"No leader\"}}\n";
    let run = answering(GATEWAY, "", &[(200, JSON, body)]).run("act");
    assert_eq!((run.code, run.stdout.lines().count()), (1, 1));
    assert!(run.error()["message"].as_str().unwrap().starts_with("No leader"));
}
