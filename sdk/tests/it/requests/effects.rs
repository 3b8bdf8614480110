//! A command does no more than it declares, and a preview does nothing.

use agent_cli_sdk::manifest::Effect;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use super::ways::*;

/// Claims to read.
#[command(effect = "read")]
struct Peek {
    /// Says that the POST only reads.
    honest: bool,
}

impl Run for Peek {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        let search = cx.post("/search");
        if self.honest { search.effect(Effect::Read) } else { search }.send().await
    }
}

/// Claims only to write, and writes in its preview.
#[command]
struct Tidy;

impl Run for Tidy {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        cx.delete("/things").send().await
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        cx.get("/things").send().await?;
        cx.post("/things").await
    }
}

fn cli() -> Harness {
    Harness::new(shop(commands![Peek, Tidy])).mock(serving("application/json", "{}"))
}

#[test]
fn a_request_beyond_the_declared_effect_is_never_sent() {
    let cli = cli();
    failure(&cli.run("peek"), 5, "contract_violation");
    failure(&cli.run("tidy --yes"), 5, "contract_violation");
    cli.run("peek --honest").data();
    assert_eq!(sent(&cli), ["POST /search"]);
}

#[test]
fn a_preview_can_only_read() {
    let cli = cli();
    failure(&cli.run("tidy --dry-run"), 5, "contract_violation");
    assert_eq!(sent(&cli), ["GET /things"]);
}

/// Close an account.
#[command(name = "close", delete = "/accounts/{id}", idempotency = "optional")]
struct Close {
    /// Which.
    id: String,
    /// Its PIN.
    #[arg(body, sensitive)]
    pin: u32,
}

/// Close an account.
#[command(name = "close", effect = "destructive", idempotency = "optional")]
struct CloseByHand {
    /// Which.
    id: String,
    /// Its PIN.
    #[arg(sensitive)]
    pin: u32,
}

impl CloseByHand {
    fn call(self, cx: &Context) -> agent_cli_sdk::Call<()> {
        cx.delete("/accounts/{id}").param("id", self.id).field("pin", self.pin)
    }
}

impl Run for CloseByHand {
    type Output = ();

    async fn run(self, cx: &Context) -> Result<()> {
        self.call(cx).send().await
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        self.call(cx).preview().await.map(|()| Value::Null)
    }
}

#[test]
fn a_destructive_command_waits_for_yes() {
    for cli in three_ways::<Close, CloseByHand>() {
        let cli = cli.mock(serving("application/json", ""));
        failure(&cli.run("close --id a --pin 4711"), 10, "high_risk_write");
        assert_eq!(cli.clone().terminal(80).stdin("\n").run("close --id a --pin 4711").code, 10);
        assert_eq!(sent(&cli), [""; 0]);

        cli.run("close --id a --pin 4711 --yes").data();
        assert_eq!(cli.clone().terminal(80).stdin("y\n").run("close --id b --pin 4711").code, 0);
        assert_eq!(sent(&cli), ["DELETE /accounts/a", "DELETE /accounts/b"]);
    }
}

#[test]
fn a_dry_run_shows_the_request_without_its_secrets() {
    for cli in three_ways_with::<Close, CloseByHand>(|cli| cli.plugin(Auth::bearer())) {
        let data = cli.run("close --id a --pin 4711 --idempotency-key k --dry-run").data();
        let request = json!({
            "method": "DELETE",
            "url": "https://api.test/v1/accounts/a",
            "headers": {
                "content-type": "application/json",
                "accept": "application/json",
                "idempotency-key": "k",
                "authorization": "[REDACTED]",
            },
            "body": {"pin": "[REDACTED]"},
        });
        assert_eq!(data, json!({"args": {"id": "a", "pin": "[REDACTED]"}, "request": request}));
        assert_eq!(sent(&cli), [""; 0]);
    }
}

#[test]
fn neither_a_trace_nor_an_echo_shows_a_secret() {
    for cli in three_ways_with::<Close, CloseByHand>(|cli| cli.plugin(Auth::bearer())) {
        let echo = json!({"message": "Bad PIN 471147 for sesame-token", "pin": 471_147});
        let cli = cli.env("SHOP_TOKEN", "sesame-token").on("DELETE /v1/accounts/a", 400, echo);
        let run = cli.run("close --id a --pin 471147 --yes --debug");
        let lines = json_lines(&run.stderr);
        assert_eq!(lines[0]["notice"]["message"], "DELETE https://api.test/v1/accounts/a");
        assert_says(&lines[1]["notice"]["message"], "400 Bad Request");
        assert!(!run.stderr.contains("471147") && !run.stderr.contains("sesame"), "{run}");
    }
}
