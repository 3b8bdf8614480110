//! The child of an SDK, spoken to in frames. The SDKs themselves are tested in `examples/acme`.

use std::io::{Read, Write};
use std::process::Child;

use agent_cli_sdk::serde_json::{self, Value, json};
use agent_cli_testkit::{Sandbox, serve};
use axum::extract::RawQuery;
use axum::http::HeaderMap;
use axum::routing::any;
use axum::{Json, Router};

fn echo_server() -> String {
    let echo = async |headers: HeaderMap, RawQuery(query): RawQuery, body: String| {
        let header = |name| headers.get(name).map(|value| value.to_str().unwrap().to_owned());
        Json(json!({"key": header("x-key"), "app": header("x-app"), "query": query, "body": body}))
    };
    serve(Router::new().route("/echo", any(echo)))
}

fn lodger() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_lodger")).env("LODGER_BASE_URL", echo_server())
}

struct Sdk {
    child: Child,
    _folders: Sandbox,
}

impl Sdk {
    fn start(sandbox: &Sandbox) -> Self {
        let child = sandbox.command("--serve-sdk=1 --json").spawn().unwrap();
        let mut sdk = Self { child, _folders: sandbox.clone() };
        assert_eq!(sdk.read(15), b"\0agent-cli-sdk\0");
        sdk
    }

    fn read(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.child.stdout.as_mut().unwrap().read_exact(&mut bytes).unwrap();
        bytes
    }

    fn send(&mut self, id: u32, kind: u8, payload: &[u8]) {
        let length = u32::try_from(payload.len()).unwrap();
        let frame = [&length.to_le_bytes()[..], &id.to_le_bytes(), &[kind], payload].concat();
        self.child.stdin.as_mut().unwrap().write_all(&frame).unwrap();
    }

    fn begin(&mut self, id: u32, client: &Value, command: &str) {
        let head = json!({"command": command, "notices": true});
        self.send(id, b'C', format!("{client}\n{head}\n{{}}\n").as_bytes());
    }

    fn frame(&mut self) -> (u32, u8, Vec<u8>) {
        let [length, id] = [(); 2].map(|()| u32::from_le_bytes(self.read(4).try_into().unwrap()));
        (id, self.read(1)[0], self.read(length as usize))
    }

    /// The data or the error of the next call that ends.
    fn result(&mut self) -> Value {
        let part =
            |key: &str, envelope| serde_json::from_slice::<Value>(envelope).unwrap()[key].take();
        match self.frame() {
            (_, b'D', envelope) => part("data", &envelope),
            (_, b'F', payload) => part("error", &payload[1..]),
            _ => self.result(),
        }
    }

    fn call(&mut self, client: Value, command: &str) -> Value {
        self.begin(1, &client, command);
        self.result()
    }

    /// Closes stdin, and gives the exit code.
    fn end(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

fn audit_log(sandbox: &Sandbox) -> Vec<Value> {
    let log = std::fs::read_to_string(sandbox.path("audit.jsonl")).unwrap_or_default();
    log.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_handler_cannot_reach_the_protocol_through_the_standard_streams() {
    let mut sdk = Sdk::start(&lodger());
    for _ in 0..2 {
        assert_eq!(sdk.call(json!({}), "meddle"), 0);
    }
    assert_eq!(sdk.end(), Some(0));
}

#[test]
fn a_handler_that_blocks_holds_up_neither_other_calls_nor_the_exit_and_is_logged() {
    let sandbox = lodger();
    let mut sdk = Sdk::start(&sandbox);
    sdk.begin(7, &json!({}), "doze");
    assert_eq!(sdk.frame(), (7, b'N', br#"{"type":"dozing","message":"Good night"}"#.into()));
    assert_eq!(sdk.call(json!({}), "echo")["body"], "");
    assert_eq!(sdk.end(), Some(0));
    let last = audit_log(&sandbox).pop().unwrap();
    assert_eq!([&last["command"], &last["exit"]], [&json!("doze"), &json!(5)]);
}

#[test]
fn a_stream_that_nobody_reads_waits_alone_and_can_be_cancelled() {
    let mut sdk = Sdk::start(&lodger());
    sdk.begin(7, &json!({}), "count");
    while sdk.frame().1 != b'M' {}
    sdk.begin(8, &json!({}), "echo");
    let mut bytes_after_question = 0;
    loop {
        match sdk.frame() {
            (7, b'P', lines) => {
                assert!(lines.starts_with(b"{\"ok\":true") && lines.ends_with(b"}\n"));
                bytes_after_question += lines.len();
            }
            (id, kind, _) => break assert_eq!((id, kind), (8, b'D')),
        }
    }
    assert!(bytes_after_question < 512 << 10);
    sdk.send(7, b'X', b"");
    assert_eq!(sdk.result()["subtype"], "cancelled");
    assert_eq!(sdk.end(), Some(0));
}

#[test]
fn a_write_does_not_begin_without_leave() {
    let sandbox = lodger();
    let mut sdk = Sdk::start(&sandbox);
    sdk.begin(7, &json!({}), "store");
    assert_eq!(sdk.frame(), (7, b'B', Vec::new()));
    assert_eq!(sdk.end(), Some(0));
    assert_eq!(audit_log(&sandbox), [] as [Value; 0]);
}

#[test]
fn a_time_limit_that_passes_just_as_a_write_is_to_begin_is_a_timeout() {
    let mut sdk = Sdk::start(&lodger());
    sdk.begin(7, &json!({}), "store");
    assert_eq!(sdk.frame().1, b'B');
    sdk.send(7, b'X', b"Time is up");
    let error = sdk.result();
    assert_eq!([&error["subtype"], &error["message"]], ["timeout", "Time is up"]);
    assert_eq!(sdk.end(), Some(0));
}

#[test]
fn bytes_become_what_their_schema_asks_for() {
    let mut sdk = Sdk::start(&lodger());
    let attachments = ["a", "b", "c"].map(|mark| json!({"mark": mark, "size": 2}));
    let head = json!({"command": "store", "attachments": attachments});
    let args = json!({"text": "a", "numbers": "b", "other": {"list": ["c"]}});
    sdk.send(1, b'C', format!("{{}}\n{head}\n{args}\nhi\n\0ho").as_bytes());
    assert_eq!(sdk.frame().1, b'B');
    sdk.send(1, b'G', b"");
    assert_eq!(sdk.result()["body"], r#"{"text":"hi","numbers":[10,0],"other":{"list":["aG8="]}}"#);
    assert_eq!(sdk.end(), Some(0));
}

#[test]
fn a_client_with_secrets_has_nothing_of_the_machine_nor_of_another_client() {
    let sandbox = lodger();
    sandbox.run("config set region stored --profile work").data();
    sandbox.run("profile use work").data();
    sandbox.run_with_stdin("auth login --with-token --credential KEY", "stored-key").data();
    let mut sdk = Sdk::start(&sandbox.env("LODGER_APP", "exported-app"));
    let mut sent = |client| {
        let echo = sdk.call(client, "echo");
        json!([echo["key"], echo["app"], echo["query"]])
    };
    let machine = json!(["stored-key", "exported-app", "region=stored"]);

    assert_eq!(sent(json!({})), machine);
    let both = json!({"secrets": {"KEY": "k1", "app": "a1"}, "settings": {"region": "eu"}});
    assert_eq!(sent(both), json!(["k1", "a1", "region=eu"]));
    assert_eq!(sent(json!({"secrets": {"KEY": "k2"}})), json!(["k2", null, null]));
    assert_eq!(sent(json!({"secrets": {"APP": "a3"}})), json!([null, "a3", null]));
    assert_eq!(sent(json!({"base_url": echo_server()})), json!([null, null, "region=stored"]));
    assert_eq!(sent(json!({})), machine);
    assert_eq!(sdk.end(), Some(0));
}

#[test]
fn the_machines_policy_binds_a_client_with_secrets() {
    let tenant = json!({"secrets": {"KEY": "k"}, "settings": {"read_only": false}});
    for (rule, value) in [("read_only", "true"), ("deny", "store")] {
        let stored = lodger();
        stored.run(&format!("config set {rule} {value}")).data();
        let exported = lodger().env(&format!("LODGER_{}", rule.to_uppercase()), value);
        for sandbox in [stored, exported] {
            let mut sdk = Sdk::start(&sandbox);
            assert_eq!(sdk.call(tenant.clone(), "echo")["key"], "k");
            sdk.begin(1, &tenant, "store");
            assert_eq!(sdk.frame().1, b'B');
            sdk.send(1, b'G', b"");
            assert_eq!(sdk.result()["type"], "policy");
            assert_eq!(sdk.end(), Some(0));
        }
    }
}

#[test]
fn what_a_client_or_a_call_cannot_have_is_refused() {
    let mut sdk = Sdk::start(&lodger());
    let refusals = [
        (json!({"token": "t"}), "echo"),
        (json!({"secrets": {"KEY": " "}}), "echo"),
        (json!({"secrets": {"hunter2": "KEY"}}), "echo"),
        (json!({"settings": {"key_helper": "id"}}), "echo"),
        (json!({"base_url": ""}), "echo"),
        (json!({}), "auth logout"),
    ];
    let messages =
        refusals.map(|(client, command)| sdk.call(client, command)["message"].to_string());
    insta::assert_snapshot!(messages.join("\n"), @r#"
    "token cannot stand for several secrets"
    "KEY must not be empty"
    "secrets may only have the keys KEY, APP"
    "settings has `key_helper`, which is no setting"
    "base_url must not be empty"
    "`lodger` has no command `auth logout` for an SDK"
    "#);
    assert_eq!(sdk.end(), Some(0));
}
