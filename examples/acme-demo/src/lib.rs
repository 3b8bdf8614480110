//! The Acme shop's API, in memory, for the tour and for tests.

mod api;
mod embedded;

use std::io;
use std::net::TcpListener;

pub use embedded::Embedded;

/// The one token that the API accepts.
pub const TOKEN: &str = "demo-token";

/// Serves a fresh shop from a thread until the process ends, and returns its base URL. Port 0 picks
/// a free one.
pub fn serve(port: u16) -> io::Result<String> {
    let listener = TcpListener::bind(("127.0.0.1", port))?;
    listener.set_nonblocking(true)?;
    let url = format!("http://{}/v1", listener.local_addr()?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let serving =
        async { axum::serve(tokio::net::TcpListener::from_std(listener)?, api::router()).await };
    std::thread::spawn(move || runtime.block_on(serving));
    Ok(url)
}
