//! The real transport, and the names of the ways in which it fails.

use std::collections::HashMap;
use std::error::Error as StdError;
use std::io;
use std::sync::{Arc, Mutex, OnceLock};

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt, stream};
use http::HeaderValue;
use http::header::{ACCEPT, CONTENT_LENGTH};
use reqwest::Client;

use super::certificate::{Certificate, CertificateFiles};
use super::client_auth::{self, AskedForCertificate, Offer};
use super::proxy::Proxies;
use super::tls::Trust;
use super::{Content, Request, Response, Transport, coding};
use crate::base::files::Stamp;
use crate::base::{Error, Result, lock};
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

/// Adds the headers that follow from the rest of the request, unless it has them.
pub(crate) fn complete_headers(request: &mut Request) {
    coding::ask(request);
    request.headers_mut().entry(ACCEPT).or_insert(HeaderValue::from_static("*/*"));
    let len = request.body().len();
    // Some servers refuse a write without a length, even an empty one.
    if len > 0 || matches!(request.method().as_str(), "POST" | "PUT" | "PATCH") {
        request.headers_mut().insert(CONTENT_LENGTH, len.into());
    }
}

/// The connections that a session's calls share.
struct Pool {
    anonymous: Connections,
    /// A connection keeps the identity of its handshake, so each certificate has its own. They are
    /// replaced when its files change.
    certified: Mutex<HashMap<CertificateFiles, ([Stamp; 2], Connections)>>,
    proxies: Proxies,
    trust: Arc<Trust>,
}

/// Connections that all offer one certificate, or none.
#[derive(Clone)]
struct Connections {
    client: Client,
    certificate: Option<Certificate>,
}

impl Connections {
    fn new(
        trust: &Arc<Trust>,
        proxies: &Proxies,
        certificate: Option<Certificate>,
    ) -> Result<Self> {
        let builder = Client::builder()
            .tls_backend_preconfigured(trust.client_config(Offer(certificate.clone()))?)
            // Both happen above the plugins, where the write policy is known.
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .no_gzip()
            .no_proxy();
        let client = proxies.add_to(builder).build();
        let client = client.map_err(|cause| Error::config("invalid_config", cause))?;
        Ok(Self { client, certificate })
    }
}

impl Pool {
    fn new(host: &Host) -> Result<Self> {
        let trust = Arc::new(Trust::new(host));
        let proxies = Proxies::of(host);
        let anonymous = Connections::new(&trust, &proxies, None)?;
        Ok(Self { anonymous, certified: Mutex::default(), proxies, trust })
    }

    fn connections(&self, files: Option<CertificateFiles>) -> Result<Connections> {
        let Some(files) = files else { return Ok(self.anonymous.clone()) };
        let stamps = files.stamps();
        if let Some((read, connections)) = lock(&self.certified).get(&files)
            && *read == stamps
        {
            return Ok(connections.clone());
        }
        let connections = Connections::new(&self.trust, &self.proxies, Some(files.load()?))?;
        lock(&self.certified).insert(files, (stamps, connections.clone()));
        Ok(connections)
    }

    async fn exchange(&self, mut request: Request) -> Result<Response> {
        complete_headers(&mut request);
        let (mut head, body) = request.into_parts();
        let server = head.uri.authority().map(ToString::to_string).unwrap_or_default();
        let files: Option<CertificateFiles> = head.extensions.remove();
        let proxy_variable = self.proxies.variable_for(&head.uri, files.is_some())?;
        if head.uri.scheme_str() == Some("https") {
            self.trust.prefetch();
        }
        let Connections { client, certificate } = self.connections(files)?;
        let file = coding::take_file(&mut head);
        let body = match body.bytes() {
            Some(bytes) => reqwest::Body::from(bytes.to_vec()),
            None => reqwest::Body::wrap_stream(stream::iter(body.shared_chunks())),
        };
        let request = http::Request::from_parts(head, body).try_into();
        let request = request.map_err(|cause| classify(cause, &server))?;
        let (answer, was_asked) = client_auth::watch(client.execute(request)).await;
        if was_asked
            && let Err(error) = &answer
            && let Some(refusal) = client_auth::refusal(
                causes(error),
                error.is_connect(),
                &server,
                certificate.as_ref(),
            )
        {
            return Err(refusal);
        }
        let mut answer =
            answer.map_err(|cause| suspect_proxy(classify(cause, &server), proxy_variable))?;

        let status = answer.status();
        let len = answer.content_length();
        let headers = std::mem::take(answer.headers_mut());
        let chunks = answer.bytes_stream().map_err(move |cause| classify(cause, &server)).boxed();
        let mut response = Response::new(Content { chunks, len });
        *response.status_mut() = status;
        *response.headers_mut() = headers;
        if was_asked {
            let was_offered = certificate.is_some();
            response.extensions_mut().insert(AskedForCertificate { was_offered });
        }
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

fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn StdError + 'static)> {
    std::iter::successors(error.source(), |&cause| match cause.downcast_ref::<io::Error>() {
        // An I/O error's `source` skips the error that it wraps.
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => cause.source(),
    })
}

fn classify(error: reqwest::Error, server: &str) -> Error {
    // The URL's query may hold a key.
    let error = error.without_url();
    let causes = || causes(&error);
    let cause = causes().last().map_or_else(|| error.to_string(), ToString::to_string);
    // A resolver that cannot open its own files only says that the name is unknown.
    let lacks_files = causes().filter_map(|cause| cause.downcast_ref()).any(is_out_of_files)
        || (error.is_dns() && io::pipe().is_err_and(|cause| is_out_of_files(&cause)));
    let classified = if error.is_builder() {
        return Error::invalid(format!("The request cannot be sent: {cause}"));
    } else if error.is_connect() && lacks_files {
        Error::io("connect to", server, "too many files are open").hint(if cfg!(windows) {
            "Run fewer calls at once"
        } else {
            "Raise the limit with `ulimit -n`, or run fewer calls at once"
        })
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
