//! The last step before the transport: the timeout and the trace.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use http::HeaderValue;
use http::header::USER_AGENT;
use serde_json::json;
use tokio::time::{Instant, timeout};

use super::preview::visible_headers;
use crate::base::{Error, Result};
use crate::call::Context;
use crate::present::Progress;
use crate::transport::{Content, Network, Request, Response, Transport};

/// How often an upload is checked for progress.
const TICK: Duration = Duration::from_millis(100);

/// Marks a request whose response may take any time, as long as it keeps coming.
#[derive(Clone, Copy)]
pub(super) struct Unbounded;

pub(crate) async fn transmit(cx: &Context, mut request: Request) -> Result<Response> {
    let limit = cx.request_timeout();
    let is_unbounded = request.extensions().get::<Unbounded>().is_some();
    let about = &cx.app().about;
    if let Ok(agent) = HeaderValue::try_from(format!("{}/{}", about.name, about.version)) {
        request.headers_mut().entry(USER_AGENT).or_insert(agent);
    }
    if cx.options().debug {
        let (message, headers) =
            (format!("{} {}", request.method(), request.uri()), request.headers());
        cx.report(
            json!({"type": "request", "message": message, "headers": visible_headers(headers)}),
        );
    }
    let body = request.body_mut();
    body.progress =
        body.bytes().is_none().then(|| Progress::bytes(cx, "Uploading", Some(body.len())));
    let upload = body.progress.clone();

    let transport = transport(cx)?;
    let started = Instant::now();
    let mut sending = transport.send(request);
    let (mut since, mut sent) = (started, 0);
    let response = loop {
        let left = limit.saturating_sub(since.elapsed());
        if let Ok(response) =
            timeout(if upload.is_some() { left.min(TICK) } else { left }, &mut sending).await
        {
            break response?;
        }
        match upload.as_ref().map(Progress::position) {
            Some(position) if position != sent => (since, sent) = (Instant::now(), position),
            _ if since.elapsed() >= limit => return Err(timed_out(limit)),
            _ => {}
        }
    };
    if cx.options().debug {
        let message = format!("{} in {} ms", response.status(), started.elapsed().as_millis());
        let headers = visible_headers(response.headers());
        cx.report(json!({"type": "response", "message": message, "headers": headers}));
    }
    Ok(response.map(|content| limited(content, limit, (!is_unbounded).then_some(since))))
}

fn transport(cx: &Context) -> Result<&dyn Transport> {
    let host = cx.host();
    if let Some(transport) = host.transport.get() {
        return Ok(&**transport);
    }
    let network = Network::new(host)?;
    Ok(&**host.transport.get_or_init(|| Arc::new(network)))
}

/// Fails `limit` after `since`, or without `since`, after any pause that long.
fn limited(Content { chunks, len }: Content, limit: Duration, since: Option<Instant>) -> Content {
    let chunks = stream::try_unfold(chunks, move |mut chunks| async move {
        let left = limit.saturating_sub(since.map_or(Duration::ZERO, |since| since.elapsed()));
        match timeout(left, chunks.next()).await {
            // A chunk that is always ready would never let the timer fire.
            Ok(Some(chunk)) if !left.is_zero() => Ok(Some((chunk?, chunks))),
            Ok(None) => Ok(None),
            _ => Err(timed_out(limit)),
        }
    });
    Content { chunks: chunks.boxed(), len }
}

fn timed_out(limit: Duration) -> Error {
    let message = format!("The server did not finish answering within {} s", limit.as_secs_f64());
    let error = Error::network("timeout", message).hint("Pass a longer --request-timeout");
    error.retryable().maybe_applied()
}
