//! `/deliveries`: records with UUIDs and times.

use agent_cli_sdk::serde_json::{Value, json};
use axum::extract::Query;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;

use super::Shared;

const DELIVERIES: [(&str, &str); 2] = [
    ("3fa85f64-5717-4562-b3fc-2c963f66afa6", "2027-03-01T09:30:00Z"),
    ("9b2e6c1d-0a4f-4c57-8d3e-51f7a2b8c940", "2027-03-02T14:00:00Z"),
];

pub(super) fn routes() -> Router<Shared> {
    Router::new().route("/deliveries", get(list))
}

#[derive(Deserialize)]
struct Filter {
    day: Option<String>,
    id: Option<String>,
}

async fn list(Query(filter): Query<Filter>) -> Json<Value> {
    let wanted = DELIVERIES
        .into_iter()
        .filter(|(id, _)| filter.id.as_ref().is_none_or(|wanted| wanted == id))
        .filter(|(_, due_at)| filter.day.as_ref().is_none_or(|day| due_at.starts_with(day)));
    Json(wanted.map(|(id, due_at)| json!({"id": id, "due_at": due_at})).collect())
}
