//! What is printed, in each format.

mod budgets;
mod envelope;
mod files;
mod formatters;
mod json;
mod records;
mod secret_fields;
mod shaping;
mod tables;
mod text;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::testing::Harness;

use crate::arguments::shop::{answering, offline};

const ORDERS: &str = r#"[
    {"id": 9007199254740993, "price": 19.10, "customer": {"name": "Ada", "city": "London"}},
    {"id": 2, "price": 5, "customer": null, "tags": ["new", "gift"]}
]"#;

/// Pass a response through.
#[command(get = "/")]
struct Show;

/// Pass a stream through.
#[command(get = "/", stream)]
struct Watch;

/// A CLI whose `show` and `watch` get this body.
fn showing(body: &str) -> Harness {
    answering(offline().commands(commands![Show, Watch]), body)
}

/// What `show` prints for this body, with these flags.
#[track_caller]
fn shown(body: &str, flags: &str) -> String {
    let run = showing(body).run(&format!("show {flags}"));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{run}");
    run.stdout
}
