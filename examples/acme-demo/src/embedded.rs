//! A plugin that answers the CLI's requests in process, so that the demo needs no network.

use agent_cli_sdk::http::header::AUTHORIZATION;
use agent_cli_sdk::http::{Content, Request, Response};
use agent_cli_sdk::plugin::{Next, Order};
use agent_cli_sdk::{Context, Error, Plugin, Result};
use axum::Router;
use axum::body::Body;
use futures_util::{TryStreamExt, stream};
use tower::ServiceExt;

/// A fresh shop at acme's default address, where a caller with no token is let in.
#[derive(Debug)]
pub struct Embedded(Router);

impl Default for Embedded {
    fn default() -> Self {
        Self(crate::api::router())
    }
}

impl Plugin for Embedded {
    fn order(&self) -> Order {
        Order::Late
    }

    async fn request(&self, _: &Context, mut request: Request, next: Next<'_>) -> Result<Response> {
        if next.is_preview() || request.uri().host() != Some("api.acme.example") {
            return next.run(request).await;
        }
        let token = format!("Bearer {}", crate::TOKEN).try_into().map_err(broken)?;
        request.headers_mut().entry(AUTHORIZATION).or_insert(token);
        let request = request.map(|body| Body::from_stream(stream::iter(body.chunks())));
        let Ok(response) = self.0.clone().oneshot(request).await;
        Ok(response.map(|body| {
            Content::from_stream(body.into_data_stream().map_ok(Vec::from).map_err(broken))
        }))
    }
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::internal("unknown", cause)
}
