//! The loopback API. Large bodies are made once and kept, so that the server is never what is timed.

pub mod blob;
pub mod certificates;
pub mod orders;
mod proxy;

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::body::{Body, Bytes};
use axum::extract::{Path, Request, State};
use axum::http::header::{AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use axum_server::accept::NoDelayAcceptor;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use futures_util::{TryStreamExt, future, stream};
use tokio::runtime::{Builder, Runtime};

use self::blob::Digest;
use self::certificates::Certificates;
use self::orders::{Lists, Note, Order};

pub const HOST: &str = "127.0.0.1";
pub const TOKEN: &str = "bench-token";
/// Below this path a credential is refused, as its absence is everywhere else.
pub const ANONYMOUS: &str = "/anonymous";

/// Below this path each answer takes [`DELAY`].
const DELAYED: &str = "/delayed";
const DELAY: Duration = Duration::from_millis(30);

/// How a subject reaches the server.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Http,
    Https,
    /// http, where each answer takes 30 ms.
    SlowAnswers,
    /// https through a proxy that takes 60 ms to connect.
    SlowConnection,
}

pub struct Server {
    http_url: String,
    https_url: String,
    delayed_url: String,
    pub proxy_url: String,
    _runtime: Runtime,
}

impl Server {
    pub fn start(lists: Arc<Lists>, certificates: &Certificates) -> Result<Self> {
        // Only one subject runs at a time.
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let _entered = runtime.enter();
        let service = routes(lists).into_make_service();

        let (listener, http_url) = listen("http")?;
        let http = axum_server::from_tcp(listener)?.acceptor(NoDelayAcceptor);
        runtime.spawn(http.serve(service.clone()));

        let certificate = certificates.certificate_pem.clone();
        let key = certificates.key_pem.clone();
        let tls = runtime.block_on(RustlsConfig::from_pem(certificate.into(), key.into()))?;
        let (listener, https_url) = listen("https")?;
        let acceptor = RustlsAcceptor::new(tls).acceptor(NoDelayAcceptor);
        runtime.spawn(axum_server::from_tcp(listener)?.acceptor(acceptor).serve(service));

        let (listener, proxy_url) = listen("http")?;
        proxy::start(listener, &https_url)?;

        let delayed_url = format!("{http_url}{DELAYED}");
        Ok(Self { http_url, https_url, delayed_url, proxy_url, _runtime: runtime })
    }

    pub fn base_url(&self, link: Link) -> &str {
        match link {
            Link::Http => &self.http_url,
            Link::Https | Link::SlowConnection => &self.https_url,
            Link::SlowAnswers => &self.delayed_url,
        }
    }
}

fn listen(scheme: &str) -> Result<(TcpListener, String)> {
    let listener = TcpListener::bind((HOST, 0))?;
    listener.set_nonblocking(true)?;
    let url = format!("{scheme}://{}", listener.local_addr()?);
    Ok((listener, url))
}

fn routes(lists: Arc<Lists>) -> Router {
    let orders = Router::new()
        .route("/orders/{number}", get(async |Path(number)| Json(Order::numbered(number))))
        .route("/orders/{number}/notes", post(add_note))
        .route("/counted", get(counted_page));
    let delayed = orders.clone().layer(middleware::map_request(delay));
    let anonymous = orders.clone().layer(middleware::map_request(refuse_token));
    orders
        .nest(DELAYED, delayed)
        .route("/lists/{form}", get(list))
        .route("/pages", get(page))
        .route("/blob", get(download).put(upload))
        .layer(middleware::map_request(require_token))
        .nest(ANONYMOUS, anonymous)
        .with_state(lists)
}

async fn require_token(request: Request) -> Result<Request, StatusCode> {
    match request.headers().get(AUTHORIZATION) {
        Some(value) if *value == format!("Bearer {TOKEN}") => Ok(request),
        _ => Err(StatusCode::UNAUTHORIZED),
    }
}

async fn refuse_token(request: Request) -> Result<Request, StatusCode> {
    match request.headers().get(AUTHORIZATION) {
        Some(_) => Err(StatusCode::BAD_REQUEST),
        None => Ok(request),
    }
}

async fn delay(request: Request) -> Request {
    tokio::time::sleep(DELAY).await;
    request
}

async fn add_note(Path(number): Path<usize>, Json(note): Json<Note>) -> Json<Note> {
    Json(Note { number, ..note })
}

async fn counted_page(uri: Uri) -> impl IntoResponse {
    let number = uri.query().and_then(|query| query.strip_prefix("page="));
    json_if_found(orders::counted_page(number))
}

async fn list(State(lists): State<Arc<Lists>>, uri: Uri) -> impl IntoResponse {
    json_if_found(lists.body(uri.path()))
}

async fn page(uri: Uri) -> impl IntoResponse {
    let cursor = uri.query().and_then(|query| query.strip_prefix("cursor="));
    json_if_found(orders::page(cursor))
}

fn json_if_found(body: Option<Bytes>) -> impl IntoResponse {
    body.map(|body| ([(CONTENT_TYPE, "application/json")], body)).ok_or(StatusCode::NOT_FOUND)
}

async fn download() -> impl IntoResponse {
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_LENGTH, blob::BYTES.to_string()),
    ];
    (headers, Body::from_stream(stream::iter(blob::chunks().map(Ok::<_, Infallible>))))
}

async fn upload(body: Body) -> Result<Json<Digest>, StatusCode> {
    let chunks = body.into_data_stream();
    let digest = chunks.try_fold(Digest::default(), |digest, chunk| future::ok(digest.and(&chunk)));
    digest.await.map(Json).map_err(|_| StatusCode::BAD_REQUEST)
}
