//! The Acme shop's API, in memory, for the tour and for tests.

mod api;
mod embedded;

use std::io;
use std::net::TcpListener;

use axum::routing::get;

pub use embedded::Embedded;

/// The one token that the API accepts.
pub const TOKEN: &str = "demo-token";

/// Where the manual and `openapi.yaml` expect the API.
pub const USUAL_ADDRESS: &str = "127.0.0.1:8123";

/// Serves a fresh shop from a thread until the process ends, and returns its base URL. Port 0 picks
/// a free one. Its OpenAPI document is at `/openapi.yaml`.
pub fn serve(port: u16) -> io::Result<String> {
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?.to_string();
    let document = include_str!("../openapi.yaml").replace(USUAL_ADDRESS, &address);
    let router = api::router().route("/openapi.yaml", get(document));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let serving = async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await };
    std::thread::spawn(move || runtime.block_on(serving));
    Ok(format!("http://{address}/v1"))
}
