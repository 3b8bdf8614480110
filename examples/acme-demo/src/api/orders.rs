//! `/orders` and `/events`.

use std::convert::Infallible;
use std::time::Duration;

use agent_cli_sdk::serde_json::{Value, json};
use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use serde::Deserialize;

use super::shop::{Shop, Status};
use super::{Answer, Refusal, Shared, page};

pub(super) fn routes() -> Router<Shared> {
    Router::new()
        .route("/orders", get(list).post(create))
        .route("/orders/{id}", get(show).patch(update).delete(cancel))
        .route("/orders/{id}/refunds", post(refund))
        .route("/events", get(events))
}

#[derive(Deserialize)]
struct Filter {
    status: Option<Status>,
    limit: Option<usize>,
    cursor: Option<usize>,
}

async fn list(State(shop): State<Shared>, Query(filter): Query<Filter>) -> Json<Value> {
    let shop = shop.lock();
    let wanted = shop
        .orders
        .iter()
        .rev()
        .filter(|order| filter.status.is_none_or(|status| status == order.status));
    let (orders, next) =
        page(wanted, filter.cursor.unwrap_or(0), filter.limit.unwrap_or(20).clamp(1, 100));
    Json(json!({"orders": orders, "next_cursor": next.map(|start| start.to_string())}))
}

async fn show(State(shop): State<Shared>, Path(id): Path<String>) -> Answer {
    Ok(Json(json!(shop.lock().order(&id)?)))
}

#[derive(Deserialize)]
struct Basket {
    email: String,
    items: Vec<Line>,
}

#[derive(Deserialize)]
struct Line {
    sku: String,
    quantity: u32,
}

async fn create(
    State(shop): State<Shared>,
    headers: HeaderMap,
    Json(basket): Json<Basket>,
) -> Answer {
    once(&mut shop.lock(), &headers, |shop| {
        let price =
            |line: &Line| Ok(shop.product(&line.sku)?.cents.saturating_mul(line.quantity.into()));
        let prices = basket.items.iter().map(price).collect::<Answer<Vec<u64>>>()?;
        Ok(json!(shop.place(&basket.email, prices.into_iter().fold(0, u64::saturating_add))))
    })
}

async fn update(
    State(shop): State<Shared>,
    Path(id): Path<String>,
    Json(changes): Json<Value>,
) -> Answer {
    let mut shop = shop.lock();
    let order = shop.order(&id)?;
    if let Some(note) = changes.get("note") {
        order.note = note.as_str().map(str::to_owned);
    }
    Ok(Json(json!(order)))
}

async fn cancel(State(shop): State<Shared>, Path(id): Path<String>) -> Answer {
    let mut shop = shop.lock();
    let order = shop.order(&id)?;
    if order.status != Status::Open {
        return Err(Refusal::conflict("Only an open order can be cancelled"));
    }
    order.status = Status::Cancelled;
    Ok(Json(json!(order)))
}

#[derive(Deserialize)]
struct Amount {
    cents: u64,
}

async fn refund(
    State(shop): State<Shared>,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(amount): Json<Amount>,
) -> Answer {
    once(&mut shop.lock(), &headers, |shop| {
        let order = shop.order(&id)?;
        let left = order.cents - order.refunded_cents;
        if order.status != Status::Paid {
            return Err(Refusal::conflict("Only a paid order can be refunded"));
        } else if amount.cents > left {
            return Err(Refusal::invalid(format!("At most {left} cents can be refunded")));
        }
        order.refunded_cents += amount.cents;
        Ok(json!({"id": shop.fresh_id("ref"), "order_id": id, "cents": amount.cents}))
    })
}

/// Does `work` unless its idempotency key has had an answer.
fn once(
    shop: &mut Shop,
    headers: &HeaderMap,
    work: impl FnOnce(&mut Shop) -> Answer<Value>,
) -> Answer {
    let key = headers.get("idempotency-key").and_then(|key| key.to_str().ok());
    let answer =
        key.and_then(|key| shop.answers.get(key).cloned()).map_or_else(|| work(shop), Ok)?;
    shop.answers.extend(key.map(|key| (key.to_owned(), answer.clone())));
    Ok(Json(answer))
}

#[derive(Deserialize)]
struct Count {
    count: usize,
}

/// Replays the orders' states, a few each second.
async fn events(
    State(shop): State<Shared>,
    Query(Count { count }): Query<Count>,
) -> impl IntoResponse {
    let states: Vec<_> = shop
        .lock()
        .orders
        .iter()
        .map(|it| json!({"order_id": it.id, "status": it.status}))
        .collect();
    Sse::new(stream::iter(states).cycle().take(count).then(async |state| {
        tokio::time::sleep(Duration::from_millis(50)).await;
        Ok::<_, Infallible>(Event::default().event("order").data(state.to_string()))
    }))
}
