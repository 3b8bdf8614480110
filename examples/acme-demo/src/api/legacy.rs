//! `/legacy`: an awkward API. It answers every request with 200, wraps its payloads, and counts rows
//! from 1.

use agent_cli_sdk::serde_json::{Value, json};
use axum::extract::{Path, Query};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;

use super::{Shared, page};

const CITIES: [&str; 5] = ["Oslo", "Lima", "Pune", "Kobe", "Graz"];
const PAGE_SIZE: usize = 2;

pub(super) fn routes() -> Router<Shared> {
    Router::new().route("/legacy/parcels", get(list)).route("/legacy/parcels/{id}", get(show))
}

fn parcels() -> impl Iterator<Item = Value> {
    (1..).zip(CITIES).map(|(number, city)| json!({"id": format!("p{number}"), "city": city}))
}

#[derive(Deserialize)]
struct Position {
    #[serde(default)]
    start: usize,
}

async fn list(Query(position): Query<Position>) -> Json<Value> {
    let (rows, _) = page(parcels(), position.start.saturating_sub(1), PAGE_SIZE);
    Json(json!({"status": "OK", "result": {"rows": rows, "rowCount": CITIES.len()}}))
}

async fn show(Path(id): Path<String>) -> Json<Value> {
    Json(match parcels().find(|parcel| parcel["id"] == id) {
        Some(parcel) => json!({"status": "OK", "result": parcel}),
        None => json!({"status": "FAIL", "why": format!("No parcel {id}")}),
    })
}
