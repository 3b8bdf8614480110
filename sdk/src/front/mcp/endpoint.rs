//! MCP over HTTP, behind a bearer token of its own.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use http::header::{ACCEPT, AUTHORIZATION, WWW_AUTHENTICATE};
use http::{HeaderMap, HeaderValue, Request, Response, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use super::server::Server;
use super::verbatim;
use crate::base::{Error, Notice, Result};
use crate::call::Context;

pub(crate) async fn serve(
    cx: &Context,
    server: Server,
    address: &str,
    mut hosts: Vec<String>,
    origins: Vec<String>,
) -> Result<()> {
    let variable = cx.env_name("mcp_token");
    let token = cx.env(&variable).filter(|token| !token.trim().is_empty());
    let token = token.map(|token| Sha256::digest(token.trim())).ok_or_else(|| {
        Error::config("missing_config", format!("--http needs {variable}"))
            .hint("Set it to a long random value, and give that to the callers")
    })?;
    let (listener, bound) = listen(address).await?;
    hosts.extend(["localhost", "127.0.0.1", "::1"].map(str::to_owned));
    hosts.extend((!bound.ip().is_unspecified()).then(|| bound.ip().to_string()));
    let config = StreamableHttpServerConfig::default()
        .with_allowed_hosts(hosts)
        .with_allowed_origins(origins)
        .enforce_origin_validation()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(cx.limits().input_bytes);
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let endpoint = Endpoint { service, token: token.into(), most_bytes: cx.limits().input_bytes };

    let url = format!("http://{bound}/mcp");
    cx.notices().send(Notice::new("listening", format!("Serving MCP at {url}")).with("url", url));
    loop {
        let Ok((socket, _)) = listener.accept().await else {
            // Most likely out of descriptors, until some connection ends.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _only_for_speed = socket.set_nodelay(true);
        let endpoint = endpoint.clone();
        let respond = hyper::service::service_fn(move |request| {
            endpoint.clone().respond(request).map(Ok::<_, Infallible>)
        });
        tokio::spawn(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .serve_connection(TokioIo::new(socket), respond),
        );
    }
}

/// A bare port is on loopback.
async fn listen(address: &str) -> Result<(TcpListener, SocketAddr)> {
    let port = address.trim_start_matches(':').parse::<u16>();
    let address = port.map_or_else(|_| address.to_owned(), |port| format!("127.0.0.1:{port}"));
    let refuse =
        |cause| Error::invalid(format!("Cannot listen on {address}: {cause}")).param("--http");
    let listener = TcpListener::bind(&address).await.map_err(refuse)?;
    let bound = listener.local_addr().map_err(refuse)?;
    Ok((listener, bound))
}

#[derive(Clone)]
struct Endpoint {
    service: StreamableHttpService<Server, NeverSessionManager>,
    /// The SHA-256 of the bearer token.
    token: [u8; 32],
    most_bytes: usize,
}

impl Endpoint {
    async fn respond(self, request: Request<Incoming>) -> Response<BoxBody<Bytes, Infallible>> {
        let (mut head, body) = request.into_parts();
        if !self.admits(&head.headers) {
            let mut refusal = refusal(StatusCode::UNAUTHORIZED);
            refusal.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return refusal;
        }
        // The only other failure is a caller who has gone.
        let Ok(body) = Limited::new(body, self.most_bytes).collect().await else {
            return refusal(StatusCode::PAYLOAD_TOO_LARGE);
        };
        // rmcp insists on both, and clictl sends neither. The reply is plain JSON anyway.
        head.headers
            .insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        self.service
            .handle(Request::from_parts(head, Full::new(verbatim::wrap(body.to_bytes()))))
            .await
    }

    /// Hashes are compared, in constant time, so that timing tells nothing of the token.
    fn admits(&self, headers: &HeaderMap) -> bool {
        let given =
            headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer")
                && bool::from(Sha256::digest(given)[..].ct_eq(&self.token))
        })
    }
}

fn refusal(status: StatusCode) -> Response<BoxBody<Bytes, Infallible>> {
    let mut response = Response::new(BoxBody::default());
    *response.status_mut() = status;
    response
}
