//! Secret fields, on every way out and on the way back in.

use std::collections::BTreeMap;

use agent_cli_sdk::builtin::Api;
use agent_cli_sdk::plugin::Audit;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};

use crate::arguments::shop::{answering, offline};

const MASK: &str = "[REDACTED]";

#[model]
struct Key {
    uid: String,
    #[field(secret)]
    key: String,
}

#[model]
struct Label {
    key: String,
}

#[model]
struct Token(#[field(secret)] String);

#[model]
#[serde(tag = "type")]
enum Login {
    Pin {
        #[field(secret)]
        pin: u32,
    },
    Open,
}

#[model]
struct Team {
    #[serde(flatten)]
    own: Key,
    #[field(secret)]
    #[serde(rename = "recovery")]
    codes: Option<Vec<String>>,
    token: Option<Token>,
    logins: BTreeMap<String, Login>,
    labels: Vec<Label>,
    teams: Vec<Team>,
    extra: Value,
}

/// Show the team.
#[command(get = "/team", output = Team)]
struct Show;

/// List keys.
#[command(get = "/keys", data = "/results", output = Vec<Key>,
          paginate(cursor = "cursor", next = "/next"), meta(first = "/results/0", admin = "/admin/key"))]
struct List;

/// Get a key.
#[command(get = "/keys/{uid}", output = Key, text = line)]
struct Get {
    #[arg(positional)]
    uid: String,
}

fn line(key: &Key) -> String {
    format!("{} is {}", key.uid, key.key)
}

/// Watch keys.
#[command(get = "/keys/1", stream, output = Key)]
struct Watch;

/// Pass a key on untyped.
#[command(get = "/keys/1", secret_fields = "key")]
struct Raw;

/// Make a key.
#[command(post = "/keys", output = Key, secrets = "issued")]
struct Create;

/// Change a key.
#[command(patch = "/keys/{uid}", output = Key, secrets = "masked")]
struct Update {
    uid: String,
    key: Option<String>,
    note: Option<String>,
}

/// Touch keys.
#[command(patch = "/keys/{uid}", output = Key, secrets = "masked")]
struct Touch {
    #[arg(piped)]
    keys: Vec<Uid>,
}

#[model]
struct Uid {
    uid: String,
}

/// Check a key.
#[command(post = "/checks", secrets = "masked",
          task(id = "/id", poll = "/checks/{task}", status = "/state", done = "done",
               failed = "failed", result = "/result", output = Key))]
struct Check;

/// Measure keys.
#[command(effect = "read")]
struct Measure {
    #[arg(positional)]
    uids: Vec<String>,
}

impl Run for Measure {
    type Output = usize;

    async fn run(self, cx: &Context) -> Result<usize> {
        let keys: Vec<Key> = cx.each(self.uids, |uid| cx.call("get", json!({"uid": uid}))).await?;
        Ok(keys.iter().map(|it| it.key.len()).sum())
    }
}

fn cli() -> Cli {
    let commands =
        commands![Show, List, Get, Watch, Raw, Create, Update, Touch, Check, Measure, Api];
    offline().plugin(Audit::default()).commands(commands)
}

fn keys() -> Harness {
    let key = json!({"uid": "1", "key": "s3cret"});
    Harness::new(cli())
        .on("GET /keys", 200, json!({"results": [key], "admin": key}))
        .on("GET /keys/1", 200, key.clone())
        .on("GET /keys/2", 409, json!({"message": "Busy", "current": key}))
        .on("POST /keys", 201, key.clone())
        .on("PATCH /keys/1", 200, key.clone())
        .on("PATCH /keys/2", 404, json!({}))
        .on("POST /checks", 200, json!({"id": "7"}))
        .on("GET /checks/7", 200, json!({"state": "done", "result": key}))
}

#[track_caller]
fn assert_masked(text: impl ToString) {
    let text = text.to_string();
    assert!(text.contains(MASK) && !text.contains("s3cret"), "{text}");
}

#[test]
fn a_secret_is_masked_at_any_depth_and_its_namesakes_are_not() {
    let team = |secret: &str, pin: Value| {
        let inner = json!({"uid": "2", "key": secret, "recovery": null, "token": null, "logins": {},
                           "labels": [], "teams": [], "extra": null});
        json!({"uid": "1", "key": secret, "recovery": [secret, secret], "token": secret,
               "logins": {"key": {"type": "Open"}, "ada": {"type": "Pin", "pin": pin}},
               "labels": [{"key": "env"}], "teams": [inner], "extra": {"key": "free"}})
    };
    let real = team("s3\"cret\\", json!(1234));
    let cli = answering(cli(), &real.to_string());
    assert_eq!(cli.run("show").data(), team(MASK, json!(MASK)));
    assert_eq!(cli.run("show --reveal").data(), real);
}

#[test]
fn every_way_out_has_only_the_mask() {
    let keys = keys();
    let mut lines = vec![
        "list",
        "list --no-json",
        "list --output-format csv",
        "list --all-pages --output-format ndjson",
        "list --pick key",
        "list --debug",
        "get 1 --no-json",
        "get 2",
        "watch",
        "raw",
        "raw --output-file -",
        "update --uid 1",
        "check --await",
        "check --resume-task 7",
        "api GET /keys",
        "api GET /keys --output-file -",
        "api PATCH /keys/1 --yes",
        "measure 1 2",
    ];
    lines.extend(cfg!(feature = "jq").then_some("list --jq '.data[0].key | ascii_upcase'"));
    for line in lines {
        assert_masked(format!("{line}: {}", keys.run(line)));
    }
    for line in ["list", "get 1", "raw", "watch"] {
        assert_eq!(keys.run(&format!("{line} --output-file out")).code, 0);
        assert_masked(std::fs::read_to_string(keys.path("out")).unwrap());
    }
    let records = keys.clone().stdin(r#"{"uid":"1"} {"uid":"2"}"#);
    for line in ["get --each", "update --each", "touch"] {
        assert_masked(records.run(line));
    }
    let batch = keys.clone().stdin(r#"{"command":"get","args":{"uid":"1"}}"#);
    assert_masked(batch.run("batch"));
    assert!(batch.run("batch --reveal").stdout.contains("s3cret"));
    let log = keys.env("SHOP_HOME", "state");
    assert_eq!(log.run("create").code, 0);
    assert!(!std::fs::read_to_string(log.path("state/audit.jsonl")).unwrap().contains("s3cret"));
}

#[test]
fn a_response_of_another_shape_is_masked_by_name() {
    assert_masked(answering(cli(), r#"{"keys":{"a":{"k\u0065y":"s3cret"}}}"#).run("raw"));
    let text = answering(cli(), "a key: value");
    assert_eq!(text.run("api GET /notes --output-file -").stdout, "a key: value");
    let long = json!({"key": "s3cret", "more": "x".repeat(100_000)}).to_string();
    assert_masked(Harness::new(cli()).mock(move |_| Ok(response(409, long.clone()))).run("get 1"));
}

#[test]
fn a_handler_gets_the_true_value() {
    assert_eq!(keys().run("measure 1").data(), "s3cret".len());
}

#[test]
fn an_issued_secret_is_shown() {
    for line in ["create", "api POST /keys --yes", "api GET /keys/1 --reveal"] {
        assert_eq!(keys().run(line).data()["key"], "s3cret", "{line}");
    }
}

#[test]
fn the_mask_is_refused_in_a_secrets_place() {
    let keys = keys();
    let record = keys.run("get 1").data();
    let long_list = json!({"body": vec![&record; 5000]});
    for line in [
        format!("update --input '{record}'"),
        format!("update --uid 1 --key {MASK} --no-validate"),
        format!("api PATCH /keys/1 --yes --body '{record}'"),
        format!("api PATCH /keys/1 --yes --input '{long_list}'"),
    ] {
        let run = keys.run(&line);
        assert!(run.code == 2 && run.stderr.contains("in place of a secret"), "{run}");
    }
    assert_eq!(keys.requests().len(), 1);
    assert_eq!(keys.run(&format!("update --uid 1 --note {MASK}")).code, 0);
    assert_eq!(keys.stdin(record.to_string()).run("touch").code, 0);
}

#[test]
fn callers_are_told() {
    let keys = keys();
    assert!(keys.run("get --help").stdout.contains("--reveal"));
    assert!(!keys.run("create --help").stdout.contains("--reveal"));
    assert_eq!(keys.run("explain get").data()["secrets"], "masked");
}

/// Does not say.
#[command(post = "/keys", output = Key)]
struct Unsure;

/// Has nothing to issue.
#[command(post = "/keys", output = Label, secrets = "issued")]
struct Idle;

#[model]
#[serde(untagged)]
enum Loose {
    Key(Key),
    Other(Value),
}

/// Hides its secret from its type.
#[command(get = "/keys", output = Loose)]
struct Vague;

#[test]
fn mistakes_are_caught_and_nothing_is_sent() {
    let mistaken = || offline().commands(commands![Unsure, Idle, Vague]);
    insta::assert_snapshot!(mistaken().check().unwrap_err(), @r#"
    `unsure`: it writes and returns a secret field, so it needs `secrets = "issued"` to show a new secret, or `secrets = "masked"`
    `idle`: it has `secrets`, but returns no field marked `#[field(secret)]`
    `vague`: the secret in `Key` is beside a variant that takes any JSON, where it cannot be found; name it in `secret_fields`
    "#);
    let cli = answering(mistaken(), "{}");
    assert_eq!(cli.run("unsure").code, 5);
    assert!(cli.requests().is_empty());
}
