//! HTTP/2, which a server chooses during the TLS handshake.

use std::net::SocketAddr;
use std::sync::Arc;
use std::{fs, io, thread};

use agent_cli_sdk::serde_json::json;
use agent_cli_testkit::Sandbox;
use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Version};
use axum::routing::{any, get};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::tls::Authority;
use super::{KEY, courier, failure};

struct Secure(TcpListener, TlsAcceptor);

impl axum::serve::Listener for Secure {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        let (socket, address) = self.0.accept().await.unwrap();
        (self.1.accept(socket).await.unwrap(), address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

/// A CLI whose API is `router`, offered over HTTP/2 alone.
fn served(router: Router) -> Sandbox {
    let authority = Authority::new();
    let mut config = Arc::unwrap_or_clone(authority.config());
    config.alpn_protocols = vec![b"h2".to_vec()];
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let origin = format!("https://{}", listener.local_addr().unwrap());
    let listener = Secure(listener, Arc::new(config).into());
    thread::spawn(move || runtime.block_on(async { axum::serve(listener, router).await }));
    authority.trusted_by(courier(&origin))
}

#[test]
fn reads_writes_and_uploads_arrive_whole() {
    let echo = any(async |version: Version, headers: HeaderMap, body: Bytes| {
        Json(json!([version == Version::HTTP_2, headers["x-api-key"] == KEY, body.len()]))
    });
    let courier = served(Router::new().route("/thing", echo.clone()).route("/file", echo));
    // Larger than a flow-control window.
    fs::write(courier.path("big"), vec![7; 1_500_000]).unwrap();
    for (line, bytes) in [("get", 0), ("post", 7), ("put --file big", 1_500_000)] {
        assert_eq!(courier.run(line).data(), json!([true, true, bytes]));
    }
}

#[test]
fn a_download_whose_stream_is_reset_is_not_saved() {
    let broken = get(async || {
        let chunks = stream::iter([Ok(vec![7; 100_000]), Err(io::Error::other("gone"))]);
        Body::from_stream(chunks.then(async |chunk| {
            // Lets what came before reach the client.
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
            chunk
        }))
    });
    let courier = served(Router::new().route("/file", broken));
    failure(&courier.run("save --output-file out"), 4, "connection_lost");
    assert!(!courier.path("out").exists());
}
