//! A CLI inside another program, and inside that program's runtime.

use agent_cli_sdk::prelude::json;
use agent_cli_testkit::{Sandbox, serve};
use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;

fn corp() -> Sandbox {
    let api = Router::new()
        .route("/orders/1", get(async || "one"))
        .route("/orders/2", get(async || StatusCode::UNAUTHORIZED));
    Sandbox::new(env!("CARGO_BIN_EXE_corp")).env("SHOP_BASE_URL", serve(api))
}

#[test]
fn requests_and_the_programs_own_tasks_run_on_one_runtime() {
    assert_eq!(corp().run("shop get 1").data(), "one");
    assert_eq!(corp().run("shop count").data(), 42);
}

#[test]
fn help_hints_and_the_mcp_entry_have_the_whole_command_line() {
    let corp = corp();
    assert!(corp.run("shop get --help").stdout.contains("Usage: corp shop get <ID>"));
    assert_eq!(corp.run("shop gett").error()["hint"], "Did you mean `corp shop get`?");
    assert_eq!(
        corp.run("shop get 2").error()["hint"],
        "Set SHOP_TOKEN, or pipe the credential to `corp shop auth login --with-token`"
    );
    let entry = corp.run("shop mcp config").data()["config"]["mcpServers"]["shop"].take();
    assert_eq!(entry["args"], json!(["shop", "mcp", "serve"]));
}
