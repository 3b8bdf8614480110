//! What a GET returned can be given to a PUT.

use std::io::{BufRead, BufReader, Write};

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_sdk::testing::Harness;

use super::uploads::in_every_encoding;
use super::{accepting, body, document, refusal, sent, with_schemas};
use crate::support::{import, preview, tool, write};

const NOTE: &str = "
        {required: [text], properties: {
          id: {type: integer, readOnly: true},
          text: {type: string},
          due_at: {type: string},
          state: {enum: [open]},
          lines: {type: array, items: {oneOf: [{type: string}, @Line]}}}}";
const LINE: &str =
    "    Line: {properties: {id: {type: integer, readOnly: true}, sku: {type: string}}}";

fn notes(method: &str, schema: &str) -> String {
    let content = format!("application/json: {{schema: {schema}}}");
    with_schemas(&document(method, "/things/{id}", &content), LINE)
}

fn putting(schema: &str) -> Harness {
    accepting(&import(&notes("put", schema)))
}

fn record() -> Value {
    json!({"id": 7, "text": "t", "lines": [{"id": 1, "sku": null, "new": 2}], "colour": "red"})
}

fn writable() -> Value {
    json!({"text": "t", "lines": [{"sku": null, "new": 2}], "colour": "red"})
}

#[test]
fn read_only_keys_are_dropped_at_any_depth_and_unknown_ones_are_sent() {
    let shop = putting(NOTE);
    for (id, url) in [("", "7"), ("7", "7"), ("8", "8")] {
        let request = preview(&shop, &format!("things send {id} --input '{}'", record()));
        assert_eq!(request["url"], format!("https://api.test/things/{url}"));
        assert_eq!(request["body"], writable());
    }
    let piped = shop.clone().stdin(record().to_string());
    assert_eq!(body(&piped, "things send 7 --input-file -"), writable());
}

#[test]
fn an_unknown_key_keeps_its_digits_and_gets_a_notice() {
    let shop = putting(NOTE);
    let line = r#"things send 7 --input '{"text":"t","stat":1.10}'"#;
    assert_eq!(sent(&shop, line).1, r#"{"text":"t","stat":1.10}"#);
    insta::assert_snapshot!(shop.run(line).stderr, @r#"{"notice":{"type":"undeclared_key","message":"Sent, although the API's description lacks it: `stat` (did you mean `state`?)"}}"#);
}

#[test]
fn what_is_surely_a_mistake_is_still_refused() {
    let shop = putting(NOTE);
    assert_eq!(shop.run("things send 7 --text t --colour red").code, 2);
    for key in ["dueAt", "dry_run", "dryRun"] {
        let line = format!("things send 7 --text t --input '{}'", json!({key: true}));
        assert_eq!(refusal(&shop, &line), format!("{key} is not a known key"));
    }
    let envelope = json!({"ok": true, "source": "shop", "data": record()});
    assert_eq!(
        refusal(&shop, &format!("things send 7 --text t --input '{envelope}'")),
        "--input holds the envelope of an earlier command"
    );
    assert!(shop.requests().is_empty());
}

#[test]
fn a_closed_schema_and_a_deletion_refuse_unknown_keys() {
    let line = r#"things send 7 --yes --input '{"olderthen":1}'"#;
    let closed = putting("{additionalProperties: false, properties: {text: {type: string}}}");
    assert_eq!(refusal(&closed, line), "olderthen is not a known key");
    let deleting =
        accepting(&import(&notes("delete", "{properties: {older_than: {type: integer}}}")));
    assert_eq!(refusal(&deleting, line), "olderthen is not a known key");
}

#[test]
fn a_writable_key_that_is_also_in_the_path_reaches_the_body() {
    let shop = putting("{properties: {id: {type: integer}, text: {type: string}}}");
    for (arguments, url, id) in [("", 7, 7), ("7", 7, 7), ("8", 8, 7), ("--body-id 9", 7, 9)] {
        let request = preview(&shop, &format!(r#"things send {arguments} --input '{{"id":7}}'"#));
        assert_eq!(request["url"], format!("https://api.test/things/{url}"));
        assert_eq!(request["body"], json!({"id": id}));
    }
    assert_eq!(body(&shop, "things send 7 --text t"), json!({"text": "t"}));
}

#[test]
fn the_id_of_a_parent_is_not_that_of_the_record() {
    let content =
        "application/json: {schema: {properties: {id: {type: integer}, team: {type: string}}}}";
    let shop = accepting(&import(&document("put", "/{team}/users/{id}/address", content)));
    assert_eq!(body(&shop, r#"things send --input '{"team":"a","id":7}'"#), json!({"team": "a"}));
}

#[test]
fn read_only_keys_are_dropped_from_a_body_that_is_given_whole() {
    let shop = putting("{oneOf: [@Line, {type: string}]}");
    assert_eq!(body(&shop, r#"things send 7 --body '{"id":1,"sku":"a"}'"#), json!({"sku": "a"}));
    let shop = putting("{type: array, items: @Line}");
    assert_eq!(
        body(&shop, r#"things send 7 --body '[{"id":1,"sku":"a"}]'"#),
        json!([{"sku": "a"}])
    );
}

#[test]
fn an_undeclared_key_may_repeat_the_path_but_not_contradict_it() {
    let shop = putting("{properties: {text: {type: string}}}");
    assert_eq!(body(&shop, r#"things send 7 --input '{"id":7,"text":"t"}'"#), json!({"text": "t"}));
    assert_eq!(
        refusal(&shop, r#"things send 8 --input '{"id":7}'"#),
        "ID is also given in --input"
    );
}

#[test]
fn a_stored_file_is_left_alone() {
    let url = "{type: string, format: uri}";
    let schema =
        format!("{{properties: {{photo: {url}, scan: {url}, owner: {url}, blog: {url}}}}}");
    let shop = accepting(&import(&document("put", "/things", &in_every_encoding(&schema))));
    let links = json!({"owner": "https://api.test/users/1/", "blog": "https://b.test/index.html"});
    let mut record = links.clone();
    record["photo"] = "https://api.test/media/a.png".into();
    record["scan"] = Value::Null;
    assert_eq!(body(&shop, &format!("things send --input '{record}'")), links);
}

#[test]
fn null_for_no_file_is_sent_only_where_it_removes_something() {
    let url = "{type: string, format: uri, nullable: true}";
    let own = "{type: string, format: uri, readOnly: true}";
    let schema = format!("{{properties: {{url: {own}, photo: {url}, owner: {url}}}}}");
    let shop = accepting(&import(&document("patch", "/things", &in_every_encoding(&schema))));
    let record = json!({"url": "https://api.test/things", "photo": null, "owner": null});
    assert_eq!(body(&shop, &format!("things send --input '{record}'")), json!({"owner": null}));
    assert_eq!(body(&shop, r#"things send --input '{"photo":null}'"#), json!({"photo": null}));
}

#[test]
fn without_validation_every_key_is_sent() {
    let line = r#"things send 7 --input '{"lines":[{"id":1}],"dueAt":2}' --no-validate"#;
    assert_eq!(body(&putting(NOTE), line), json!({"lines": [{"id": 1}], "dueAt": 2}));
}

#[test]
fn a_tool_takes_a_record_too_and_can_skip_validation() {
    let sandbox = tool();
    write(&sandbox, "api.yaml", &notes("put", NOTE));
    let mut server = sandbox.command("agent-cli run api.yaml -- mcp serve").spawn().unwrap();
    let mut stdin = server.stdin.take().unwrap();
    let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut id = 0;
    let mut ask = |method: &str, params: Value| {
        id += 1;
        writeln!(
            stdin,
            "{}",
            json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
        )
        .unwrap();
        replies.next().unwrap().unwrap().parse::<Value>().unwrap()["result"].take()
    };
    let client = json!({"name": "test", "version": "1"});
    ask(
        "initialize",
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}),
    );
    let mut call = |mut arguments: Value| {
        arguments["dry_run"] = true.into();
        let result = ask("tools/call", json!({"name": "things_send", "arguments": arguments}));
        result["content"][0]["text"].as_str().unwrap().parse::<Value>().unwrap()
    };

    assert_eq!(call(record())["data"]["request"]["body"], writable());
    let refused = call(json!({"id": "7", "text": "t", "state": "new"}));
    assert!(
        refused["error"]["hint"].as_str().unwrap().ends_with("pass `no_validate`"),
        "{refused}"
    );
    let unchecked = call(json!({"id": "7", "state": "new", "no_validate": true}));
    assert_eq!(unchecked["data"]["request"]["body"], json!({"state": "new"}));
    drop(stdin);
    server.wait().unwrap();
}
