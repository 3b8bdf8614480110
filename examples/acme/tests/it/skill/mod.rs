//! acme's skill is current, valid, true to the parser and cheap.

#[path = "../../../../../sdk/tests/it/skills/read_back.rs"]
mod read_back;
mod tokens;

use std::process::Command;

use agent_cli_sdk::serde_json::json;
use agent_cli_sdk::testing::Harness;
use agent_cli_testkit::{succeed, tool};

const SKILLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/skills");

#[test]
fn the_checked_in_skill_is_current() {
    // Compiled on Linux for Windows, the path lacks its drive.
    let skills = std::path::absolute(SKILLS).unwrap().display().to_string();
    let check = Harness::new(acme::cli()).run_args(["skills", "gen", "--check", "--dir", &skills]);
    assert_eq!(check.code, 0, "run `cargo run -- skills gen` in examples/acme\n{check}");
}

#[test]
fn every_signature_and_example_is_accepted() {
    // A price change is previewed against the current price.
    let product = json!({"sku": "1", "name": "Mug", "cents": 900, "photos": 0});
    let acme = Harness::new(acme::cli()).on("GET /v1/products/1", 200, product);
    let acme = acme.stdin(r#"{"id":"ord_1"}"#);
    let rows = read_back::run_every_row(&acme, |command, argument| match (command, argument) {
        (_, "--email TEXT") => Some("ada@example.com"),
        (_, "--items JSON") => Some(r#"{"sku":"mug","quantity":1}"#),
        (_, "--orders JSON") => Some(r#"{"id":"ord_1"}"#),
        ("api", "<path>") => Some("/orders"),
        ("api", "--query TEXT") => Some("limit=5"),
        _ => None,
    });
    assert_eq!(rows, acme::cli().manifest().unwrap().exported().count());
}

#[test]
#[ignore = "needs agentskills"]
fn the_skill_passes_the_reference_validator() {
    succeed(Command::new(tool("agentskills")).arg("validate").arg(format!("{SKILLS}/acme")));
}
