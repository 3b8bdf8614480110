//! `cx.call`: one command running another.

use agent_cli_sdk::plugin::NextCommand;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use agent_cli_sdk::{Args, Exit, Outcome};

use crate::arguments::shop::offline;

/// List orders.
#[command(get = "/orders", data = "/items", paginate(cursor = "at", next = "/next"))]
struct List {
    #[arg(max = 100)]
    limit: Option<u32>,
}

/// Pay an order.
#[command(post = "/orders/{id}/pay", idempotency = "optional")]
struct Pay {
    id: u32,
    #[arg(sensitive)]
    pin: Option<String>,
}

/// Refund an order.
#[command(post = "/orders/{id}/refund", confirm)]
struct Refund {
    id: u32,
}

/// A command that runs each `[command, args]` that it is given.
macro_rules! relay {
    ($name:ident, $($options:tt)*) => {
        /// Run other commands.
        #[command($($options)*)]
        struct $name {
            #[arg(positional)]
            calls: Vec<(String, Value)>,
        }

        impl Run for $name {
            type Output = Vec<Value>;

            async fn run(self, cx: &Context) -> Result<Vec<Value>> {
                let mut results = Vec::new();
                for (command, args) in self.calls {
                    results.push(cx.call(&command, args).await?);
                }
                Ok(results)
            }

            async fn preview(self, cx: &Context) -> Result<Value> {
                self.run(cx).await.map(Value::from)
            }
        }
    };
}

relay!(Read, effect = "read");
relay!(Write, idempotency = "optional");
relay!(Confirmed, confirm);

/// Call itself.
#[command(effect = "read")]
struct Forever;

impl Run for Forever {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.call("forever", ()).await
    }
}

/// Run another CLI.
#[command(local)]
struct Legacy {
    #[arg(positional)]
    args: Vec<String>,
}

impl Run for Legacy {
    type Output = Exit;

    async fn run(self, cx: &Context) -> Result<Exit> {
        offline().name("old").commands(commands![Refund]).run_within(cx, self.args).await
    }
}

fn shop() -> Harness {
    let commands = commands![List, Pay, Refund, Read, Write, Confirmed, Forever, Legacy];
    Harness::new(offline().plugin(Audit::to("audit.jsonl")).commands(commands))
        .on("GET /orders", 200, json!({"items": [1], "next": "b"}))
        .on("GET /orders?at=b", 200, json!({"items": [2]}))
        .on("POST /orders/1/pay", 200, json!("paid"))
        .on("POST /orders/2/pay", 409, json!({"message": "Wrong PIN hunter22"}))
        .on("POST /orders/1/refund", 200, json!("refunded"))
}

#[test]
fn a_called_list_is_whole_and_passes_the_plugins() {
    let shop = shop();
    let run = shop.run(r#"read '["list", {}]'"#);
    assert_eq!(run.data(), json!([[1, 2]]));
    assert_eq!(run.envelope()["meta"], json!({"count": 1}));
    let log = std::fs::read_to_string(shop.path("audit.jsonl")).unwrap();
    let logged: Vec<_> =
        log.lines().map(|it| it.parse::<Value>().unwrap()["command"].take()).collect();
    assert_eq!(logged, ["list", "read"]);
}

#[test]
fn a_called_command_is_validated() {
    let error = shop().run(r#"read '["list", {"limit": 101}]'"#).error();
    assert_eq!(error["message"], "limit must be at most 100");
}

#[test]
fn no_call_does_more_than_its_caller_may() {
    let shop = shop();
    for line in [r#"read '["pay", {"id": 1}]'"#, r#"write '["pay", {"id": 1}]' --dry-run"#] {
        assert_eq!(shop.run(line).error()["message"], "`pay` goes beyond the effect `read`");
    }
    assert_eq!(shop.run(r#"write '["refund", {"id": 1}]'"#).code, 10);
    assert!(shop.requests().is_empty());
}

#[test]
fn one_confirmation_covers_the_commands_that_are_called() {
    let shop = shop().terminal(80).stdin("y\n");
    let run = shop.run(r#"confirmed '["refund", {"id": 1}]' '["refund", {"id": 1}]'"#);
    assert_eq!((run.code, run.stderr.matches("Go ahead?").count()), (0, 1), "{run}");
}

#[test]
fn called_writes_have_their_own_keys_and_count_in_the_error() {
    let shop = shop();
    let calls = r#"'["pay", {"id": 1}]' '["pay", {"id": 2, "pin": "hunter22"}]'"#;
    let error = shop.run(&format!("write {calls} --idempotency-key k")).error();
    assert_eq!(error["message"], "Wrong PIN [REDACTED]. One write succeeded before this");
    let keys: Vec<_> =
        shop.requests().iter().map(|it| it.headers()["idempotency-key"].clone()).collect();
    assert_eq!(keys, ["k", "k.write-2"]);
}

#[test]
fn a_called_write_that_takes_no_key_is_never_said_to_be_safe_to_repeat() {
    let shop = shop().on("POST /orders/1/refund", 503, json!("Down"));
    let error = shop.run(r#"write '["refund", {"id": 1}]' --idempotency-key k --yes"#).error();
    assert_eq!(error["message"], "Down. The write may have happened; check before you repeat it");
    assert_eq!(error["retryable"], Value::Null);
}

#[test]
fn an_observer_that_panics_does_not_silence_the_others() {
    struct Clumsy;

    impl Plugin for Clumsy {
        async fn command(
            &self,
            cx: &Context,
            args: Args,
            next: NextCommand<'_>,
        ) -> Result<Outcome> {
            cx.on_finish(|_, _| panic!("Oops"));
            next.run(args).await
        }
    }

    let cli = offline().plugin(Audit::to("log")).plugin(Clumsy).commands(commands![Pay]);
    let shop = Harness::new(cli).on("POST /orders/1/pay", 200, json!("paid"));
    let run = shop.run("pay --id 1");
    assert!(run.data() == "paid" && run.stderr.contains("Oops"), "{run}");
    assert!(shop.path("log").exists());
}

#[test]
fn an_unknown_or_endless_call_is_the_authors_mistake() {
    for line in ["forever", r#"read '["lost", {}]'"#, r#"read '["list", 7]'"#] {
        assert_eq!(shop().run(line).error()["subtype"], "contract_violation", "{line}");
    }
}

#[test]
fn another_cli_runs_with_the_callers_streams_and_gives_its_exit_code() {
    let shop = shop();
    assert_eq!(shop.run("legacy -- refund --id 1").code, 10);
    assert_eq!(
        shop.run("legacy -- refund --id 1 --yes").stdout,
        "{\"ok\":true,\"source\":\"old\",\"data\":\"refunded\"}\n"
    );
}
