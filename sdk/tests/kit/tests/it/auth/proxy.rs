//! API and OAuth calls through a proxy that wants a password and has its own certificate authority.

use std::io;

use agent_cli_sdk::testing::Transcript;
use agent_cli_testkit::Sandbox;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use super::browser::expire;
use super::server::Server;
use super::{credentials, porter};
use crate::network::tls::Authority;

const PASSWORD: &str = "MARKER-proxy";

/// A CLI whose https reaches `server` only through the proxy, since the server itself speaks no TLS.
fn behind_a_proxy(server: &Server, password: &str) -> Sandbox {
    let authority = Authority::new();
    let tls = TlsAcceptor::from(authority.config());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let proxy = format!("https://ada:{password}@{}", listener.local_addr().unwrap());
    let upstream = server.origin.replace("http://", "");
    std::thread::spawn(move || {
        runtime.block_on(async {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(intercept(client, tls.clone(), upstream.clone()));
            }
        });
    });
    let porter = porter("device", &server.origin.replace("http", "https"));
    authority.trusted_by(porter).env("HTTPS_PROXY", proxy)
}

/// Speaks TLS twice: as the proxy, and inside the tunnel as the server.
async fn intercept(client: TcpStream, tls: TlsAcceptor, upstream: String) -> io::Result<()> {
    let (mut client, mut head) = (BufReader::new(tls.accept(client).await?), String::new());
    while !head.ends_with("\r\n\r\n") && client.read_line(&mut head).await? > 0 {}
    if !head.contains(&BASE64_STANDARD.encode(format!("ada:{PASSWORD}"))) {
        return client.write_all(format!("HTTP/1.1 407 Who?\r\n\r\n{head}").as_bytes()).await;
    }
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
    let (mut inner, mut server) = (tls.accept(client).await?, TcpStream::connect(upstream).await?);
    tokio::io::copy_bidirectional(&mut inner, &mut server).await.map(drop)
}

fn traced(porter: &Sandbox, line: &str) -> Transcript {
    let run = porter.run(&format!("{line} --debug"));
    for secret in ["MARKER", &BASE64_STANDARD.encode("ada:MARKE")] {
        assert!(!run.to_string().contains(secret), "{run}");
    }
    run
}

#[test]
fn discovery_login_refresh_calls_and_revocation_all_pass_through() {
    let porter = behind_a_proxy(&Server::start(), PASSWORD);
    traced(&porter, "auth login").data();
    traced(&porter, "auth login --resume").data();
    assert_eq!(traced(&porter, "me").data(), 1);
    expire(&credentials(&porter));
    assert_eq!(traced(&porter, "me").data(), 2);
    assert_eq!(traced(&porter, "doctor").data()["healthy"], true);
    assert_eq!(traced(&porter, "auth logout").data()["revoked"], true);
}

#[test]
fn nothing_passes_without_the_password_or_the_authority() {
    let server = Server::start();
    let wrong = behind_a_proxy(&server, "MARKER-wrong");
    let untrusting = behind_a_proxy(&server, PASSWORD).env("SSL_CERT_FILE", "");
    for line in ["auth login", "me"] {
        assert_eq!(traced(&wrong, line).code, 4);
        assert_eq!(traced(&untrusting, line).error()["subtype"], "ssl_error");
    }
    assert_eq!(traced(&wrong, "doctor").data()["healthy"], false);
}
