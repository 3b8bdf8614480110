//! `/reports`. A report is ready the second time that it is asked about.

use std::collections::BTreeMap;

use agent_cli_sdk::serde_json::{Value, json};
use axum::extract::{Path, Query, State};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;

use super::shop::Report;
use super::{Answer, Refusal, Shared, page};

pub(super) fn routes() -> Router<Shared> {
    Router::new().route("/reports", get(list).post(create)).route("/reports/{id}", get(show))
}

#[derive(Deserialize)]
struct Start {
    #[serde(default)]
    offset: usize,
}

async fn list(State(shop): State<Shared>, Query(start): Query<Start>) -> Json<Value> {
    let shop = shop.lock();
    Json(json!({"items": page(&shop.reports, start.offset, 10).0, "total": shop.reports.len()}))
}

async fn create(State(shop): State<Shared>, Json(wish): Json<Value>) -> Json<Value> {
    let mut shop = shop.lock();
    let mut sums = BTreeMap::<String, u64>::new();
    for order in &shop.orders {
        let key =
            if wish["by"] == "customer" { json!(order.customer.name) } else { json!(order.status) };
        let sum = sums.entry(key.as_str().unwrap_or_default().to_owned()).or_default();
        *sum = sum.saturating_add(order.cents);
    }
    let rows = sums.into_iter().map(|(key, cents)| json!({"key": key, "cents": cents})).collect();
    let id = shop.fresh_id("rep");
    shop.reports.push(Report { id: id.clone(), state: "queued", rows });
    Json(json!({"id": id, "state": "queued"}))
}

async fn show(State(shop): State<Shared>, Path(id): Path<String>) -> Answer {
    let mut shop = shop.lock();
    let report = shop
        .reports
        .iter_mut()
        .find(|report| report.id == id)
        .ok_or_else(|| Refusal::not_found("Report"))?;
    report.state = if report.state == "queued" { "running" } else { "ready" };
    Ok(Json(json!(report)))
}
