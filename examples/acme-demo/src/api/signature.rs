//! The check on requests under `/signed`, which carry a signature in place of a token.
//!
//! A real server would also refuse an old time, and compare in constant time.

use agent_cli_sdk::auth::Digest;
use axum::body::{Body, Bytes};
use axum::http::request::Parts;
use axum::http::{Request, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use super::{Answer, Refusal};

const KEY_ID: &str = "demo-key";
const SECRET: &str = "demo-secret";

pub(super) async fn require(head: Parts, body: Bytes, next: Next) -> Answer<Response> {
    let header = |name| head.headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let time = header("x-timestamp");
    let text = format!("{}\n{}\n{time}\n{}", head.method, head.uri, Digest::sha256(&body).hex());
    let signature = Digest::hmac_sha256(SECRET, text).map_err(Refusal::invalid)?;
    if header("x-key-id") != KEY_ID || header("x-signature") != signature.hex() {
        return Err(Refusal(StatusCode::UNAUTHORIZED, "The signature is wrong".to_owned()));
    }
    Ok(next.run(Request::from_parts(head, Body::from(body))).await)
}
