//! `--dry-run`, confirmation, and keeping sensitive values out of what is printed.

use agent_cli_sdk::prelude::*;
use insta::assert_snapshot;

use super::shop::{answering, offline, refusal, shop, transcripts};

const REFUND: &str = "orders refund 7 --cents 5";

#[test]
fn a_dry_run_shows_the_request_without_secrets_and_sends_nothing() {
    let shop = shop();
    let run = shop.run(&format!("{REFUND} -p 'open sesame' --pin 4321 --dry-run"));
    let (envelope, hidden) = (run.envelope(), "[REDACTED]");
    assert_eq!(envelope["dry_run"], true);
    let (args, request) = (&envelope["data"]["args"], &envelope["data"]["request"]);
    assert_eq!(*args, json!({"id": "7", "cents": 5, "passphrase": hidden, "pin": hidden}));
    assert_eq!(request["method"], "POST");
    assert_eq!(request["url"], "https://api.test/orders/7/refunds");
    assert_eq!(request["body"], json!({"cents": 5, "passphrase": hidden, "pin": hidden}));
    assert!(shop.requests().is_empty());
}

/// Close the till.
#[command]
struct Close {
    /// Whether the preview tries to write too.
    eager: bool,
}

impl Run for Close {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        cx.post("/till").await
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        if self.eager { cx.post("/till").await } else { cx.get("/till").await }
    }
}

#[test]
fn a_dry_run_calls_the_preview_which_can_only_read() {
    let till = answering(offline().commands(commands![Close]), "120");
    assert_eq!(till.run("close --dry-run").data(), json!({"args": {}, "preview": 120}));
    till.run("close --eager --dry-run");
    let methods: Vec<_> = till.requests().iter().map(|it| it.method().to_string()).collect();
    assert_eq!(methods, ["GET"]);
}

#[test]
fn a_risky_command_needs_yes() {
    let shop = shop().stdin("y\n");
    for line in [REFUND, "orders cancel 7"] {
        let run = shop.run(line);
        assert_eq!((run.code, &run.error()["subtype"]), (10, &json!("high_risk_write")));
        assert!(shop.requests().is_empty());
        assert_eq!((shop.run(&format!("{line} --yes")).code, shop.requests().len()), (0, 1));
    }
}

#[test]
fn a_terminal_asks_instead() {
    let terminal = shop().terminal(80).env("NO_COLOR", "1");
    for (answer, code) in [("y\n", 0), (" YES\r\n", 0), ("n\n", 10), ("\n", 10), ("", 10)] {
        let run = terminal.clone().stdin(answer).run(REFUND);
        assert!(run.stderr.contains("Go ahead? [y/N] "), "{run}");
        assert_eq!((run.code, terminal.requests().len()), (code, usize::from(code == 0)), "{run}");
    }
    assert_snapshot!(transcripts(&terminal.stdin("y\n"), &[&format!("{REFUND} --json")]));
}

#[test]
fn a_secret_that_the_server_echoes_is_hidden() {
    let echo = json!({"message": "Wrong passphrase: open \"sesame\"", "pin": "4321"});
    let shop = shop().on("POST /orders/7/refunds", 403, echo);
    for format in ["--json", "--no-json"] {
        let run =
            shop.run(&format!("{REFUND} -p 'open \"sesame\"' --pin 4321 --yes --debug {format}"));
        assert!(run.stderr.contains("Wrong passphrase: [REDACTED]"), "{run}");
        assert!(!run.stderr.contains("sesame") && !run.stderr.contains("4321"), "{run}");
    }
}

#[test]
fn a_mistyped_secret_is_not_echoed() {
    for rest in [
        "--passphrase open sesame",
        "--passphrase -sesame",
        "--passphrase --sesame",
        "-p --sesame",
        "-psesame sesame",
        "-psesame -x",
        "--pasphrase=sesame",
        "--pasphrase sesame",
        "--pin sesame",
        r#"--input '{"pin":"sesame"}'"#,
        r#"--input '{"passphrase":sesame}'"#,
        r#"--input '{"pasphrase":"sesame"}'"#,
    ] {
        let error = refusal(&shop(), &format!("{REFUND} {rest}"));
        assert!(!error.to_string().contains("sesame"), "{rest}: {error}");
    }
    for early in ["-psesame", "--passphrase=sesame"] {
        assert!(!refusal(&shop(), &format!("{early} {REFUND}")).to_string().contains("sesame"));
    }
}
