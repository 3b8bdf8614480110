//! The real transport, and the names of the ways in which it fails.

use std::error::Error as _;
use std::io;
use std::sync::{Arc, OnceLock};

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt, stream};
use http::header::CONTENT_LENGTH;
use reqwest::Client;

use super::proxy::Proxies;
use super::tls::Trust;
use super::{Content, Request, Response, Transport, coding};
use crate::base::{Error, Result};
use crate::host::Host;

/// The pool is set up by the first request, so that an offline command does not pay for it.
pub(crate) struct Network {
    host: Arc<Host>,
    pool: OnceLock<Result<Pool>>,
}

impl Network {
    pub(crate) fn new(host: Arc<Host>) -> Self {
        Self { host, pool: OnceLock::new() }
    }
}

impl Transport for Network {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response>> {
        Box::pin(async {
            let pool = self.pool.get_or_init(|| Pool::new(&self.host));
            pool.as_ref().map_err(Error::clone)?.exchange(request).await
        })
    }
}

/// The connections that a session's calls share.
struct Pool {
    client: Client,
    proxies: Proxies,
    trust: Arc<Trust>,
}

impl Pool {
    fn new(host: &Host) -> Result<Self> {
        let trust = Arc::new(Trust::new(host));
        let builder = Client::builder()
            .tls_backend_preconfigured(trust.client_config()?)
            // Both happen above the plugins, where the write policy is known.
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .no_gzip()
            .no_proxy();
        let proxies = Proxies::of(host);
        let client = proxies.add_to(builder).build();
        let client = client.map_err(|cause| Error::config("invalid_config", cause))?;
        Ok(Self { client, proxies, trust })
    }

    async fn exchange(&self, request: Request) -> Result<Response> {
        let (mut head, body) = request.into_parts();
        let server = head.uri.authority().map(ToString::to_string).unwrap_or_default();
        let proxy_variable = self.proxies.variable_for(&head.uri)?;
        if head.uri.scheme_str() == Some("https") {
            self.trust.prefetch();
        }
        let file = coding::ask(&mut head);
        // Some servers refuse a write without a length, even an empty one.
        if !body.is_empty() || matches!(head.method.as_str(), "POST" | "PUT" | "PATCH") {
            head.headers.insert(CONTENT_LENGTH, body.len().into());
        }
        let body = match body.bytes() {
            Some(bytes) => reqwest::Body::from(bytes.to_vec()),
            None => reqwest::Body::wrap_stream(stream::iter(body.shared_chunks())),
        };
        let request = http::Request::from_parts(head, body).try_into();
        let request = request.map_err(|cause| classify(cause, &server))?;
        let answer = self.client.execute(request).await;
        let mut answer =
            answer.map_err(|cause| suspect_proxy(classify(cause, &server), proxy_variable))?;

        let status = answer.status();
        let len = answer.content_length();
        let headers = std::mem::take(answer.headers_mut());
        let chunks = answer.bytes_stream().map_err(move |cause| classify(cause, &server)).boxed();
        let mut response = Response::new(Content { chunks, len });
        *response.status_mut() = status;
        *response.headers_mut() = headers;
        coding::undo(response, file).await
    }
}

/// A proxy's failure looks like the server's, and its user may not know that one is set.
fn suspect_proxy(error: Error, variable: Option<&str>) -> Error {
    match variable {
        Some(variable) if error.get_hint().is_none() => {
            error.hint(format!("Check the proxy in {variable}, or name this host in NO_PROXY"))
        }
        _ => error,
    }
}

/// Whether the process, or the system, may open no more files and sockets.
fn is_out_of_files(error: &io::Error) -> bool {
    // WSAEMFILE; ENFILE and EMFILE.
    let codes: &[i32] = if cfg!(windows) { &[10024] } else { &[23, 24] };
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

fn classify(error: reqwest::Error, server: &str) -> Error {
    // The URL's query may hold a key.
    let error = error.without_url();
    let causes = || {
        std::iter::successors(error.source(), |&cause| match cause.downcast_ref::<io::Error>() {
            // An I/O error's `source` skips the error that it wraps.
            Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
            None => cause.source(),
        })
    };
    let cause = causes().last().map_or_else(|| error.to_string(), ToString::to_string);
    // A resolver that cannot open its own files only says that the name is unknown.
    let lacks_files = causes().filter_map(|cause| cause.downcast_ref()).any(is_out_of_files)
        || (error.is_dns() && io::pipe().is_err_and(|cause| is_out_of_files(&cause)));
    let classified = if error.is_builder() {
        return Error::invalid(format!("The request cannot be sent: {cause}"));
    } else if error.is_connect() && lacks_files {
        Error::io("connect to", server, "too many files are open")
            .hint("Raise the limit with `ulimit -n`, or run fewer calls at once")
    } else if error.is_connect() && causes().any(|cause| cause.is::<rustls::Error>()) {
        return Error::network("ssl_error", format!("No secure connection to {server}: {cause}"))
            .hint("If it uses a private certificate authority, name its file in SSL_CERT_FILE");
    } else if error.is_dns() {
        return Error::network("dns_failure", format!("Cannot look up {server}: {cause}"))
            .retryable();
    } else if error.is_connect() {
        Error::network("connection_refused", format!("Cannot connect to {server}: {cause}"))
    } else {
        Error::network("connection_lost", format!("The connection to {server} broke: {cause}"))
    };
    classified.transient(true).maybe_applied(!error.is_connect()).retryable()
}
