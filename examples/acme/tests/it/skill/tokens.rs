//! What an agent pays, in tokens of the o200k encoding. `--nocapture` shows the figures.

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::tokens::assert_within;

#[test]
#[ignore = "needs Node and gpt-tokenizer"]
fn acmes_skill_is_cheap() {
    let acme = Harness::new(acme::cli());
    assert_eq!(acme.run("skills list").data()[0]["files"], json!(["SKILL.md"]));
    let skill = acme.run("skills read").stdout;
    assert_within(75, "Always loaded", skill.split("---").nth(1).unwrap());
    assert_within(1200, "All skill files", &skill);
}

/// List orders.
#[command(get = "/orders")]
struct Orders;

#[test]
#[ignore = "needs Node and gpt-tokenizer"]
fn a_hundred_rows_are_cheap() {
    let row = |n: usize| {
        let name = ["Ada Lovelace", "Grace Hopper", "Alan Turing", "Mary Shelley"][n % 4];
        let (status, currency) = (["open", "paid", "refunded"][n % 3], ["usd", "eur"][n % 2]);
        json!({
            "id": format!("ord_{}", 1000 + n),
            "status": status,
            "cents": 100 + n * 7919 % 50_000,
            "currency": currency,
            "gift": n.is_multiple_of(5),
            "created_at": format!("2025-{:02}-{:02}T{:02}:30:00Z", n % 12 + 1, n % 28 + 1, n % 24),
            "name": name,
            "email": format!("customer{n}@example.com"),
        })
    };
    let cli = Cli::new("acme", "1.0.0").base_url("https://api.test").commands(commands![Orders]);
    let acme = Harness::new(cli).on("GET /orders", 200, (0..100).map(row).collect());
    let (csv, envelope) = (acme.run("orders --output-format csv"), acme.run("orders"));
    assert_eq!((csv.stdout.lines().count(), &envelope.data()[99]), (101, &row(99)));
    assert_within(3800, "100 rows of 8 fields as csv", &csv.stdout);
    assert_within(5800, "The same as the envelope", &envelope.stdout);
}
