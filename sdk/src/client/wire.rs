//! One hop of a request: the fixed headers, the hooks, and then the timeout and the trace.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use http::header::USER_AGENT;
use http::{HeaderName, HeaderValue};
use tokio::time::{Instant, timeout};

use super::Client;
use super::preview::{visible_headers, visible_url};
use crate::base::progress::Gauge;
use crate::base::{Error, Json, Notice, Result, blocking, lock};
use crate::host::Stopwatch;
use crate::transport::{Content, Request, Response, complete_headers};

/// How often an upload is checked for progress.
const TICK: Duration = Duration::from_millis(100);

/// The limit on the time of a whole response. Once it is lifted, the response may take any time, as
/// long as it keeps coming.
#[derive(Clone, Default)]
pub(super) struct Deadline {
    is_lifted: Arc<AtomicBool>,
}

impl Deadline {
    pub(super) fn lifted() -> Self {
        Self { is_lifted: Arc::new(true.into()) }
    }

    pub(super) fn lift(&self) {
        self.is_lifted.store(true, Ordering::Relaxed);
    }

    fn holds(&self) -> bool {
        !self.is_lifted.load(Ordering::Relaxed)
    }
}

/// Changes a request to the API once every header is set, as a signature must.
#[derive(Clone)]
pub(crate) struct LastStep(pub(crate) Arc<ChangeRequest>);

type ChangeRequest = dyn Fn(&mut Request) -> Result<()> + Send + Sync;

/// Where a request goes once the plugins have had it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Destination<'a> {
    Server(&'a Client),
    /// It is only described, and added to this list.
    Preview(&'a Client, &'a Mutex<Vec<Json>>),
}

impl Destination<'_> {
    pub(crate) async fn deliver(self, request: Request) -> Result<Response> {
        match self {
            Self::Server(client) => {
                client.hooks.observe_headers(None);
                let response = client.transmit(request).await?;
                // Seen here too, since a plugin may turn the response into an error.
                client.hooks.observe_headers(Some(response.headers()));
                Ok(response)
            }
            Self::Preview(client, shown) => {
                lock(shown).push(client.describe(&request));
                Ok(Response::new(Content::from("")))
            }
        }
    }
}

impl Client {
    pub(super) async fn hop(
        &self,
        mut request: Request,
        destination: Destination<'_>,
    ) -> Result<Response> {
        let fixed = &self.api.manifest.headers;
        if !fixed.is_empty() && self.trusts_uri(request.uri()) {
            for (name, value) in fixed {
                let name = HeaderName::try_from(name).map_err(Error::contract)?;
                let value = HeaderValue::try_from(value).map_err(Error::contract)?;
                request.headers_mut().entry(name).or_insert(value);
            }
        }
        self.hooks.intercept(request, destination).await
    }

    /// Sends `request` as it is, with no plugin, retry or redirect.
    pub(crate) async fn transmit(&self, mut request: Request) -> Result<Response> {
        let cli = &self.api.manifest;
        if let Ok(agent) = HeaderValue::try_from(format!("{}/{}", cli.name, cli.version)) {
            request.headers_mut().entry(USER_AGENT).or_insert(agent);
        }
        // A plugin may have turned the request to another origin since it was given the step.
        if let Some(LastStep(step)) = request.extensions_mut().remove()
            && self.trusts_uri(request.uri())
        {
            complete_headers(&mut request);
            blocking(|| step(&mut request))?;
        }
        let is_held_back = self.offer_certificate(&mut request)?;
        if self.rules.traces {
            let notice = Notice::new(
                "request",
                format!("{} {}", request.method(), visible_url(&request.uri().to_string())),
            );
            self.notices.send(notice.with("headers", visible_headers(request.headers())));
        }
        let deadline = request.extensions().get::<Deadline>().cloned().unwrap_or_default();
        let started = Instant::now();
        let sent = self.send_in_time(request).await;
        let (response, sent_at) =
            sent.map_err(|error| self.advise_on_refusal(error, is_held_back))?;
        if self.rules.traces {
            let message = format!("{} in {} ms", response.status(), started.elapsed().as_millis());
            let headers = visible_headers(response.headers());
            self.notices.send(Notice::new("response", message).with("headers", headers));
        }
        Ok(response.map(|content| limited(content, self.rules.timeout, sent_at, deadline)))
    }

    /// The response, and when its time began. An upload's time begins again whenever it advances.
    async fn send_in_time(&self, mut request: Request) -> Result<(Response, Stopwatch)> {
        let limit = self.rules.timeout;
        let body = request.body_mut();
        let has_files = body.bytes().is_none();
        let gauge = Gauge::Bytes { verb: "Uploading", total: Some(body.len()) };
        let upload = has_files.then(|| self.notices.progress(gauge));
        body.progress.clone_from(&upload);

        let mut sending = self.transport.send(request);
        let mut since = Stopwatch::start(&self.host);
        let mut sent = 0;
        loop {
            let left = limit.saturating_sub(since.elapsed());
            let wait = if has_files { left.min(TICK) } else { left };
            if let Ok(response) = timeout(wait, &mut sending).await {
                return Ok((response?, since));
            }
            let position = upload.as_ref().map_or(0, |upload| upload.position());
            if position != sent {
                since = since.restarted();
                sent = position;
            } else if since.elapsed() >= limit {
                return Err(timed_out(TOO_SLOW, limit));
            }
        }
    }
}

/// Fails `limit` after `since` while the deadline holds, and else after any pause that long.
fn limited(content: Content, limit: Duration, since: Stopwatch, deadline: Deadline) -> Content {
    let Content { chunks, len } = content;
    let state = (chunks, since, deadline);
    let chunks = stream::try_unfold(state, move |(mut chunks, since, deadline)| async move {
        let mut pause = since.restarted();
        loop {
            let held = deadline.holds();
            let time = if held { &since } else { &pause };
            let left = limit.saturating_sub(time.elapsed());
            match timeout(left, chunks.next()).await {
                // A chunk that is always ready would never let the timer fire.
                Ok(Some(chunk)) if !left.is_zero() => {
                    return Ok(Some((chunk?, (chunks, since, deadline))));
                }
                Ok(None) => return Ok(None),
                Err(_) if held && !deadline.holds() => pause = since.restarted(),
                Err(_) if time.elapsed() < limit => {}
                _ if held => return Err(timed_out(TOO_SLOW, limit)),
                _ => return Err(timed_out("sent nothing for", limit)),
            }
        }
    });
    Content { chunks: chunks.boxed(), len }
}

const TOO_SLOW: &str = "did not finish answering within";

fn timed_out(how: &str, limit: Duration) -> Error {
    let message = format!("The server {how} {} s", limit.as_secs_f64());
    let error = Error::network("timeout", message).hint("Pass a longer --request-timeout");
    error.retryable().maybe_applied(true)
}
