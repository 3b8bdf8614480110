//! The routes, the token check, and the shape of errors.

mod deliveries;
mod invoices;
mod legacy;
mod orders;
mod products;
mod projects;
mod reports;
mod shop;
mod signature;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use agent_cli_sdk::serde_json::{Value, json};
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::StatusCode;
use axum::http::header::AUTHORIZATION;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};

use self::shop::Shop;

#[derive(Clone)]
struct Shared(Arc<Mutex<Shop>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Shop> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Refusal(StatusCode, String);

type Answer<T = Json<Value>> = Result<T, Refusal>;

impl Refusal {
    fn not_found(what: &str) -> Self {
        Self(StatusCode::NOT_FOUND, format!("{what} not found"))
    }

    fn conflict(message: impl Into<String>) -> Self {
        Self(StatusCode::CONFLICT, message.into())
    }

    fn invalid(message: impl ToString) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, message.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": {"message": self.1}}))).into_response()
    }
}

pub(crate) fn router() -> Router {
    let api = Router::new()
        .route("/me", get(async || Json(json!({"name": "Demo Shopkeeper"}))))
        .merge(orders::routes())
        .merge(invoices::routes())
        .merge(products::routes())
        .merge(reports::routes())
        .merge(deliveries::routes())
        .merge(legacy::routes())
        .merge(projects::routes())
        .layer(DefaultBodyLimit::max(64 << 20));
    // The check is outside the nesting, where it sees the whole path.
    let signed = Router::new()
        .nest("/signed", api.clone())
        .route_layer(middleware::from_fn(signature::require));
    Router::new()
        .nest("/v1", api.layer(middleware::from_fn(require_token)))
        .merge(signed)
        .with_state(Shared(Arc::new(Mutex::new(Shop::stocked()))))
}

async fn require_token(request: Request, next: Next) -> Answer<Response> {
    if request
        .headers()
        .get(AUTHORIZATION)
        .is_none_or(|value| *value != format!("Bearer {}", crate::TOKEN))
    {
        return Err(Refusal(StatusCode::UNAUTHORIZED, "A valid token is required".to_owned()));
    }
    Ok(next.run(request).await)
}

/// Up to `size` items from `start` on, and where the next page starts.
fn page<T>(
    items: impl IntoIterator<Item = T>,
    start: usize,
    size: usize,
) -> (Vec<T>, Option<usize>) {
    let mut rest = items.into_iter().skip(start);
    let page = rest.by_ref().take(size).collect();
    (page, rest.next().map(|_| start + size))
}
