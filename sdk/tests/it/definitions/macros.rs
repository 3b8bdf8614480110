//! What `#[command]` and `#[model]` make of a definition.

use agent_cli_sdk::manifest::Effect;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::serde::Serialize;

use crate::arguments::shop::{answering, offline, refusal};

#[test]
#[ignore = "compiles the SDK once more, and expects the wording of one Rust release"]
fn each_mistake_is_one_error_at_the_authors_token() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[model]
struct Window {
    /// The first day.
    since_day: Option<u8>,
}

#[model]
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Payment {
    Card { last_four: String },
    Split { parts: Vec<Payment> },
}

/// Record a payment.
#[command(post = "/orgs/{orgId}/payments", header = "Api-Version: 2")]
#[serde(rename_all = "camelCase")]
struct RecordPayment {
    org_id: String,
    #[arg(query = "q")]
    r#type: String,
    #[arg(header)]
    x_trace: String,
    #[serde(rename = "with")]
    #[schemars(description = "How it was paid.")]
    payment: Payment,
    #[serde(flatten)]
    window: Window,
}

#[test]
fn fields_bind_to_the_route_under_serdes_names() {
    let cli = answering(offline().commands(commands![RecordPayment]), "{}");
    let payment = json!({"kind": "split", "parts": [{"kind": "card", "last_four": "0042"}]});
    let line = "record-payment --org-id a --type b --xTrace c --since-day 3 --dry-run --with";
    let request = cli.run(&format!("{line} '{payment}'")).data()["request"].take();
    assert_eq!(request["url"], "https://api.test/orgs/a/payments?q=b");
    assert_eq!([&request["headers"]["x-trace"], &request["headers"]["api-version"]], ["c", "2"]);
    assert_eq!(request["body"], json!({"with": payment, "since_day": 3}));

    let error =
        refusal(&cli, &format!("{line} '{}'", payment.to_string().replace("\"0042\"", "42")));
    assert_eq!(error["message"], "--with.parts[0].last_four must be a string, not `42`");
}

/// Echo the arguments.
#[command(name = "echo")]
#[derive(Serialize)]
struct Handler {
    loud: bool,
    words: Vec<String>,
    times: Option<u8>,
    #[arg(default = 0.1_f32)]
    pause: f32,
}

impl Run for Handler {
    type Output = Self;

    async fn run(self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}

#[test]
fn a_handler_gets_blanks_and_defaults_for_what_was_left_out() {
    let data = answering(offline().commands(commands![Handler]), "").run("echo").data();
    assert_eq!(data, json!({"loud": false, "words": [], "times": null, "pause": 0.1}));
}

#[test]
fn the_effect_follows_from_the_method_unless_it_is_stated() {
    /// Read.
    #[command(get = "/")]
    struct Fetch;
    /// Read by POST.
    #[command(post = "/", effect = "read")]
    struct Search {}
    /// Remove.
    #[command(delete = "/")]
    struct Remove;

    let cli = offline().commands(commands![Fetch, Search, RecordPayment, Handler, Remove]);
    let effects: Vec<_> = cli.manifest().unwrap().exported().map(|it| it.effect).collect();
    let expected = [Effect::Read, Effect::Read, Effect::Write, Effect::Write, Effect::Destructive];
    assert_eq!(effects, expected);
}

#[test]
fn a_type_may_have_any_name() {
    #[model]
    #[serde(rename = "Größe 100%", rename_all = "snake_case")]
    enum Size {
        Small,
    }
    /// Pick a size.
    #[command(get = "/")]
    struct Choose {
        size: Size,
    }

    let cli = answering(offline().commands(commands![Choose]), "{}");
    assert_eq!(refusal(&cli, "choose --size x")["message"], "--size must be one of small, not `x`");
    let schema = cli.run("choose --input-schema").data()["schema"].take();
    assert!(jsonschema::is_valid(&schema, &json!({"size": "small"})));
    assert!(!jsonschema::is_valid(&schema, &json!({"size": "x"})));
}
