//! A CLI with an argument of every kind, and ways to see what it made of a command line.

use std::net::IpAddr;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::{Harness, response};

#[model]
#[serde(rename_all = "snake_case")]
enum Status {
    Open,
    Paid,
}

#[model]
#[serde(rename_all = "snake_case")]
enum Speed {
    /// Within a week.
    Standard,
    /// By tomorrow.
    Express,
}

#[model]
struct Line {
    sku: String,
    quantity: u32,
}

/// List orders.
///
/// The newest come first.
#[command(get = "/orders", example = "--status open --limit 5")]
struct List {
    /// Only orders in this state.
    #[arg(short = 's')]
    status: Option<Status>,
    /// Orders per page.
    #[arg(default = 20, min = 1, max = 100, alias = "per-page")]
    limit: u32,
    /// Where to start; negative counts from the end.
    offset: Option<i64>,
    /// Only orders with all of these.
    tag: Vec<String>,
    /// Include the archive.
    archived: bool,
    /// Orders per page.
    #[arg(deprecated = "use --limit")]
    size: Option<u32>,
}

/// Show an order.
#[command(get = "/orders/{id}")]
struct Get {
    /// Order ID.
    #[arg(positional, example = "ord_1")]
    id: String,
}

/// Place an order.
#[command(post = "/orders", input = "json")]
struct Create {
    /// The customer's number.
    customer_id: u64,
    /// What is ordered.
    #[arg(max_length = 3)]
    lines: Vec<Line>,
    /// A discount code.
    #[arg(min_length = 3, max_length = 8, pattern = "^[A-Z0-9]+$")]
    coupon: Option<String>,
    /// For the packers.
    note: Option<String>,
    /// How fast to ship.
    speed: Option<Speed>,
    /// The share to take off.
    #[arg(min = 0, max = 0.5)]
    discount: Option<f64>,
    /// Stars for each line.
    #[arg(min = 1, max = 5)]
    stars: Vec<u8>,
    /// Wrap it.
    gift: Option<bool>,
    /// Where the order came from.
    ip: Option<IpAddr>,
    /// Anything else.
    extra: Option<Value>,
}

/// Refund an order.
#[command(post = "/orders/{id}/refunds", confirm)]
struct Refund {
    /// Order ID.
    #[arg(positional)]
    id: String,
    /// Amount to return.
    #[arg(min = 1)]
    cents: u64,
    /// Card holder's passphrase.
    #[arg(sensitive, short = 'p', min_length = 8)]
    passphrase: Option<String>,
    /// The card's PIN.
    #[arg(sensitive)]
    pin: Option<u16>,
}

/// Cancel an order.
#[command(delete = "/orders/{id}", deprecated = "use `orders refund`")]
struct Cancel {
    /// Order ID.
    #[arg(positional)]
    id: String,
}

/// Copy parcels between depots.
#[command(post = "/copies")]
struct Duplicate {
    /// The depot that has them.
    #[arg(positional)]
    from: String,
    /// The depot that wants them.
    #[arg(positional)]
    to: String,
    /// Their numbers.
    #[arg(positional)]
    parcels: Vec<u32>,
}

/// Build a release.
#[command(post = "/builds")]
struct Build {
    /// Use the cache.
    cache: bool,
    /// Leave the cache as it is.
    no_cache: bool,
    /// What to call it.
    version: Option<String>,
    /// Sign it.
    #[arg(default = true)]
    sign: bool,
}

pub(crate) fn cli() -> Cli {
    let orders = commands![List, Get, Create, Refund, Cancel];
    let orders = orders.group("parcels", "Move parcels", commands![Duplicate]);
    offline().group("orders", "Work with orders", orders).commands(commands![Build])
}

/// A CLI without commands, whose requests only a mock answers.
pub(crate) fn offline() -> Cli {
    Cli::new("shop", "1.2.3").description("Run the shop").base_url("https://api.test")
}

/// The shop, with a server that accepts everything.
pub(crate) fn shop() -> Harness {
    answering(cli(), r#"{"id":"ord_1"}"#)
}

/// `cli`, with a server that gives every request this body.
pub(crate) fn answering(cli: Cli, body: &str) -> Harness {
    let body = body.to_owned();
    Harness::new(cli).mock(move |_| Ok(response(200, body.clone())))
}

/// The arguments that `line` amounts to.
#[track_caller]
pub(crate) fn args(cli: &Harness, line: &str) -> Value {
    cli.run(&format!("--dry-run {line}")).data()["args"].take()
}

/// The error of a line that must be refused before anything is sent.
#[track_caller]
pub(crate) fn refusal(cli: &Harness, line: &str) -> Value {
    let run = cli.run(line);
    assert_eq!((run.code, run.stdout.as_str(), cli.requests().len()), (2, "", 0), "{run}");
    run.error()
}

/// The message and the hint of each refusal.
#[track_caller]
pub(crate) fn refusals(cli: &Harness, lines: &[&str]) -> String {
    let show = |line: &&str| {
        let error = refusal(cli, line);
        let [subtype, param, message, hint] =
            ["subtype", "param", "message", "hint"].map(|key| error[key].as_str().unwrap_or("-"));
        // The usage line has a test of its own.
        let hint = hint.split_once("Usage:").map_or(hint.into(), |(own, _)| format!("{own}Usage…"));
        format!("$ {line}\n{subtype} ({param}): {message}\nhint: {hint}\n\n")
    };
    lines.iter().map(show).collect()
}

/// The transcripts of several lines.
pub(crate) fn transcripts(cli: &Harness, lines: &[&str]) -> String {
    lines.iter().map(|line| format!("{}\n", cli.run(line))).collect()
}
