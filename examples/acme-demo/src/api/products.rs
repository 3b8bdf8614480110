//! `/products`.

use agent_cli_sdk::serde_json::{Value, json};
use axum::body::Bytes;
use axum::extract::{Multipart, Path, Query, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use csv::{ReaderBuilder, Trim};
use serde::Deserialize;

use super::shop::{Product, Shop};
use super::{Answer, Refusal, Shared, page};

const PAGE_SIZE: usize = 5;

pub(super) fn routes() -> Router<Shared> {
    Router::new()
        .route("/products", get(list).post(create))
        .route("/products/{sku}", get(show).patch(reprice).delete(remove))
        .route("/products/{sku}/photos", post(add_photo))
        .route("/product-imports", post(import))
}

#[derive(Deserialize)]
struct Filter {
    #[serde(default)]
    q: String,
    #[serde(default)]
    page: usize,
}

async fn list(State(shop): State<Shared>, Query(filter): Query<Filter>) -> Json<Value> {
    let shop = shop.lock();
    let wanted =
        shop.products.iter().filter(|it| it.name.to_lowercase().contains(&filter.q.to_lowercase()));
    let (items, _) =
        page(wanted.clone(), filter.page.saturating_sub(1).saturating_mul(PAGE_SIZE), PAGE_SIZE);
    Json(json!({"items": items, "total": wanted.count()}))
}

async fn show(State(shop): State<Shared>, Path(sku): Path<String>) -> Answer {
    Ok(Json(json!(shop.lock().product(&sku)?)))
}

async fn create(State(shop): State<Shared>, Form(product): Form<Product>) -> Answer {
    add(&mut shop.lock(), product).map(Json)
}

fn add(shop: &mut Shop, product: Product) -> Answer<Value> {
    if product.name.is_empty() {
        return Err(Refusal::invalid(format!("{} has no name", product.sku)));
    }
    if shop.product(&product.sku).is_ok() {
        return Err(Refusal::conflict(format!("{} exists already", product.sku)));
    }
    Ok(json!(shop.products.push_mut(product)))
}

#[derive(Deserialize)]
struct Price {
    cents: u64,
}

async fn reprice(
    State(shop): State<Shared>,
    Path(sku): Path<String>,
    Json(price): Json<Price>,
) -> Answer {
    let mut shop = shop.lock();
    let product = shop.product(&sku)?;
    product.cents = price.cents;
    Ok(Json(json!(product)))
}

async fn remove(State(shop): State<Shared>, Path(sku): Path<String>) -> Answer<StatusCode> {
    let mut shop = shop.lock();
    shop.product(&sku)?;
    shop.products.retain(|product| product.sku != sku);
    Ok(StatusCode::NO_CONTENT)
}

async fn add_photo(
    State(shop): State<Shared>,
    Path(sku): Path<String>,
    mut form: Multipart,
) -> Answer {
    let photo = form
        .next_field()
        .await
        .map_err(Refusal::invalid)?
        .ok_or_else(|| Refusal::invalid("No photo"))?;
    let file_name = photo.file_name().unwrap_or_default().to_owned();
    let bytes = photo.bytes().await.map_err(Refusal::invalid)?.len();
    shop.lock().product(&sku)?.photos += 1;
    Ok(Json(json!({"file_name": file_name, "bytes": bytes})))
}

async fn import(State(shop): State<Shared>, file: Bytes) -> Answer {
    let mut reader = ReaderBuilder::new().has_headers(false).trim(Trim::All).from_reader(&*file);
    let mut products = Vec::new();
    let refuse =
        |cause| Refusal::invalid(format!("Expected sku,name,cents and no header. {cause}"));
    for row in reader.records() {
        let row = row.map_err(refuse)?;
        if !row.as_slice().is_empty() {
            let (sku, name, cents) = row.deserialize(None).map_err(refuse)?;
            products.push(Product { sku, name, cents, photos: 0 });
        }
    }
    let mut shop = shop.lock();
    products.into_iter().map(|product| add(&mut shop, product)).collect::<Answer<Value>>().map(Json)
}
