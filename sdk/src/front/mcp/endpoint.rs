//! MCP over HTTP, behind a bearer token of its own.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, ORIGIN, WWW_AUTHENTICATE};
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Method, Request, Response, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use super::server::Server;
use super::{cors, malformed, verbatim};
use crate::base::{Error, Json, Notice, Result};
use crate::call::Context;

/// A client that has said nothing for this long must start a new session.
const SESSION_IDLE: Duration = Duration::from_secs(24 * 60 * 60);

type Service = StreamableHttpService<Server, LocalSessionManager>;
type Reply = Response<BoxBody<Bytes, Infallible>>;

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
        .with_json_response(true)
        .with_max_request_body_bytes(cx.limits().input_bytes);
    let service = |has_sessions| {
        let server = server.clone();
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(SESSION_IDLE);
        let config = config.clone().with_legacy_session_mode(has_sessions);
        Service::new(move || Ok(server.clone()), Arc::new(sessions), config)
    };
    let endpoint = Endpoint {
        stateless: service(false),
        with_sessions: service(true),
        token: token.into(),
        most_bytes: cx.limits().input_bytes,
    };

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
    stateless: Service,
    /// For the clients that [need one](needs_session).
    with_sessions: Service,
    /// The SHA-256 of the bearer token.
    token: [u8; 32],
    most_bytes: usize,
}

impl Endpoint {
    async fn respond(self, request: Request<Incoming>) -> Reply {
        let (mut head, body) = request.into_parts();
        if cors::is_same_origin(&head.headers) {
            head.headers.remove(ORIGIN);
        }
        if !head.headers.contains_key(ORIGIN) {
            return self.pass_on(head, body).await;
        }
        if !self.allows_page(&head).await {
            return bare(StatusCode::FORBIDDEN);
        }
        let permission = cors::permission(&head.headers);
        // A browser sends no token with its preflight.
        let mut reply = if head.method == Method::OPTIONS {
            bare(StatusCode::NO_CONTENT)
        } else {
            self.pass_on(head, body).await
        };
        reply.headers_mut().extend(permission);
        reply
    }

    /// rmcp judges `Host` and `Origin` before the method, and does nothing for `OPTIONS`.
    async fn allows_page(&self, head: &Parts) -> bool {
        let mut head = head.clone();
        head.method = Method::OPTIONS;
        let reply =
            self.stateless.handle(Request::from_parts(head, Full::<Bytes>::default())).await;
        reply.status() == StatusCode::METHOD_NOT_ALLOWED
    }

    async fn pass_on(&self, mut head: Parts, body: Incoming) -> Reply {
        if !self.admits(&head.headers) {
            let mut refusal = bare(StatusCode::UNAUTHORIZED);
            refusal.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return refusal;
        }
        // The only other failure is a caller who has gone.
        let Ok(body) = Limited::new(body, self.most_bytes).collect().await else {
            return bare(StatusCode::PAYLOAD_TOO_LARGE);
        };
        let body = body.to_bytes();
        if let Some(error) = malformed::refusal(&body).and_then(|error| Json::new(&error).ok()) {
            let mut reply = bare(StatusCode::BAD_REQUEST);
            reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            return reply.map(|_| Full::from(error.to_string()).boxed());
        }
        // rmcp insists on both, and clictl sends neither. It gets plain JSON anyway.
        head.headers
            .insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        let service =
            if needs_session(&head, &body) { &self.with_sessions } else { &self.stateless };
        service.handle(Request::from_parts(head, Full::new(verbatim::wrap(body)))).await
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

/// Before revision 2026-07-28, a client says only in its handshake that it can ask its user, and
/// sends the answer in a request of its own. Only a session ties those to a call.
fn needs_session(head: &Parts, body: &[u8]) -> bool {
    let offers_to_ask = || {
        let message = Json::parse(body).ok();
        message
            .and_then(|it| it.at("/params/capabilities/elicitation"))
            .is_some_and(|it| it.is_object())
    };
    head.headers.contains_key("mcp-session-id") || offers_to_ask()
}

fn bare(status: StatusCode) -> Reply {
    let mut response = Response::new(BoxBody::default());
    *response.status_mut() = status;
    response
}
