//! `mcp serve` as its clients meet it, on stdio and over HTTP.

mod asking;
mod budgets;
mod calls;
mod clictl;
pub mod client;
mod conformance;
mod endpoint;
mod exact;
mod faulty;
mod general;
mod offer;
mod relations;
#[cfg(unix)]
mod session;
mod traffic;

use std::collections::HashMap;
use std::convert::Infallible;

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Sandbox, serve};
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::sse::{Event, Sse};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::stream;

/// The probe, with an API to call.
fn probe() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-probe"))
        .env("NOTES_BASE_URL", serve(api()))
        .env("NOTES_TOKEN", "api-secret")
        .env("NOTES_MCP_TOKEN", client::TOKEN)
}

fn fixture() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-fixture")).env("NOTES_MCP_TOKEN", client::TOKEN)
}

fn api() -> Router {
    let list = async |Query(query): Query<HashMap<String, String>>| match query.get("cursor") {
        None => Json(json!({"items": [{"id": "1", "title": "a"}], "next": "2"})),
        Some(_) => Json(json!({"items": [{"id": "2", "title": "b"}]})),
    };
    let show = async |Path(id): Path<String>| match id.as_str() {
        "lost" => (StatusCode::NOT_FOUND, Json(json!({"message": "No such note"}))),
        "long" => (StatusCode::OK, Json(json!("x".repeat(600_000)))),
        _ => (StatusCode::OK, Json(json!({"id": id}))),
    };
    let feed = async || {
        let event = |number: u32| Ok::<_, Infallible>(Event::default().data(number.to_string()));
        Sse::new(stream::iter((1..=150).map(event)))
    };
    Router::new()
        .route("/notes", get(list).post(async |note: Json<Value>| note))
        .route("/notes/{id}", get(show).delete(async || Json("deleted")))
        .route("/feed", get(feed))
        .route("/sheets", post(async |body: String| Json(body.contains("private words"))))
        .route("/archive", get(async || "the archive"))
}
