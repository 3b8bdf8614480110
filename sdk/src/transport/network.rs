//! The real transport, and the names of the ways in which it fails.

use std::error::Error as _;
use std::io;

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt, stream};
use http::header::CONTENT_LENGTH;
use reqwest::{Client, NoProxy, Proxy};

use super::tls::Trust;
use super::{Content, Request, Response, Transport, gzip};
use crate::base::{Error, Result};
use crate::host::Host;

type Scope = fn(String) -> reqwest::Result<Proxy>;

const PROXIES: [(&str, Scope); 3] =
    [("HTTPS_PROXY", Proxy::https), ("HTTP_PROXY", Proxy::http), ("ALL_PROXY", Proxy::all)];

pub(crate) struct Network {
    client: Client,
    trust: Trust,
    /// The proxy variables that are set.
    proxies: Vec<&'static str>,
}

impl Network {
    pub(crate) fn new(host: &Host) -> Result<Self> {
        let trust = Trust::new(host);
        let mut builder = Client::builder()
            .tls_backend_preconfigured(trust.client_config()?)
            // Both happen above the plugins, where the write policy is known.
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .no_gzip()
            .no_proxy();
        // Read from the host, so that `--env-file` counts.
        let either_case = |name: &str| host.env(name).or_else(|| host.env(&name.to_lowercase()));
        let exceptions = either_case("NO_PROXY").and_then(|list| NoProxy::from_string(&list));
        let mut proxies = Vec::new();
        for (name, scope) in PROXIES {
            let Some(url) = either_case(name) else { continue };
            // The cause would repeat the URL, and so its password.
            let proxy = scope(url)
                .map_err(|_| Error::config("invalid_config", format!("{name} is not a URL")))?;
            builder = builder.proxy(proxy.no_proxy(exceptions.clone()));
            proxies.push(name);
        }
        let client = builder.build().map_err(|cause| Error::config("invalid_config", cause))?;
        Ok(Self { client, trust, proxies })
    }

    /// A proxy's failure looks like the server's, and its user may not know that one is set.
    fn suspect_proxies(&self, error: Error) -> Error {
        if self.proxies.is_empty() || error.field("hint").is_some() {
            return error;
        }
        let variables = self.proxies.join(" or ");
        error.hint(format!("Check the proxy in {variables}, or name this host in NO_PROXY"))
    }

    async fn exchange(&self, request: Request) -> Result<Response> {
        let (mut head, body) = request.into_parts();
        let server = head.uri.authority().map(ToString::to_string).unwrap_or_default();
        if head.uri.scheme_str() == Some("https") {
            self.trust.prefetch();
        }
        gzip::ask(&mut head.headers);
        // Some servers refuse a write without a length, even an empty one.
        if !body.is_empty() || matches!(head.method.as_str(), "POST" | "PUT" | "PATCH") {
            head.headers.insert(CONTENT_LENGTH, body.len().into());
        }
        let body = match body.bytes() {
            Some(bytes) => reqwest::Body::from(bytes.to_vec()),
            None => reqwest::Body::wrap_stream(stream::iter(body.chunks())),
        };
        let request = http::Request::from_parts(head, body).try_into();
        let request = request.map_err(|cause| classify(cause, &server))?;
        let answer = self.client.execute(request).await;
        let mut answer = answer.map_err(|cause| self.suspect_proxies(classify(cause, &server)))?;

        let (status, len) = (answer.status(), answer.content_length());
        let mut headers = std::mem::take(answer.headers_mut());
        let chunks = answer.bytes_stream().map_err(move |cause| classify(cause, &server)).boxed();
        let mut response = Response::new(gzip::undo(&mut headers, Content { chunks, len }));
        (*response.status_mut(), *response.headers_mut()) = (status, headers);
        Ok(response)
    }
}

impl Transport for Network {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response>> {
        Box::pin(self.exchange(request))
    }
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
    let mut classified = if error.is_builder() {
        return Error::invalid(format!("The request cannot be sent: {cause}"));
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
    (classified.0.transient, classified.0.maybe_applied) = (true, !error.is_connect());
    classified.retryable()
}
