//! `/invoices`.

use agent_cli_sdk::serde_json::json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, LINK};
use axum::response::{AppendHeaders, IntoResponse};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use serde::Deserialize;

use super::shop::Shop;
use super::{Answer, Refusal, Shared, page};

pub(super) fn routes() -> Router<Shared> {
    Router::new()
        .route("/invoices", get(list))
        .route("/invoices/{id}", delete(void))
        .route("/invoices/{id}/pdf", get(pdf))
        .route("/orders/{id}/invoices", post(create))
}

#[derive(Deserialize)]
struct Start {
    #[serde(default)]
    from: usize,
}

async fn list(State(shop): State<Shared>, Query(start): Query<Start>) -> impl IntoResponse {
    let shop = shop.lock();
    let (invoices, next) = page(&shop.invoices, start.from, 10);
    (
        AppendHeaders(next.map(|from| (LINK, format!("<?from={from}>; rel=\"next\"")))),
        Json(json!(invoices)),
    )
}

async fn create(State(shop): State<Shared>, Path(id): Path<String>) -> Answer {
    let mut shop = shop.lock();
    let cents = shop.order(&id)?.cents;
    if shop.invoices.iter().any(|invoice| invoice.order_id == id) {
        return Err(Refusal::conflict(format!("{id} has an invoice already")));
    }
    Ok(Json(json!(shop.bill(id, cents))))
}

async fn pdf(State(shop): State<Shared>, Path(id): Path<String>) -> Answer<impl IntoResponse> {
    let shop = shop.lock();
    let invoice = &shop.invoices[position(&shop, &id)?];
    let text = format!(
        "%PDF-1.4\n% Invoice {id} for {}: {} cents\n%%EOF\n",
        invoice.order_id, invoice.cents
    );
    Ok(([(CONTENT_TYPE, "application/pdf")], text))
}

async fn void(State(shop): State<Shared>, Path(id): Path<String>) -> Answer<StatusCode> {
    let mut shop = shop.lock();
    let index = position(&shop, &id)?;
    shop.invoices.remove(index);
    Ok(StatusCode::NO_CONTENT)
}

fn position(shop: &Shop, id: &str) -> Answer<usize> {
    shop.invoices
        .iter()
        .position(|invoice| invoice.id == id)
        .ok_or_else(|| Refusal::not_found("Invoice"))
}
