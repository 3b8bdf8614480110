//! Reads a whole response as data, or as the error that it reports.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use http::header::ACCEPT;
use http::{HeaderMap, StatusCode};
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::Client;
use super::label::{Format, Label, opens_as_json, stray_page};
use super::redirect::Source;
use crate::base::error::from_response;
use crate::base::{Error, Json, Result};
use crate::transport::{Content, Request, Response};

/// More than any real error body, so that the message in one is found.
const ERROR_BODY_BYTES: usize = 256 << 10;
const ERROR_BODY_WAIT: Duration = Duration::from_secs(5);

/// A successful response.
pub(crate) struct Received {
    pub(crate) headers: HeaderMap,
    pub(crate) url: Option<Url>,
    /// Where a 201 or a 202 points.
    pub(crate) location: Option<String>,
    pub(crate) body: Json,
    pub(crate) status: StatusCode,
    /// Whether there was no body at all. `body` is then `null`.
    pub(crate) is_blank: bool,
}

impl Received {
    /// The payload at `pointer`. An empty response has `null` everywhere.
    pub(crate) fn payload(&self, pointer: &str) -> Result<Json> {
        let found =
            if self.body.is_null() { Some(self.body.clone()) } else { self.body.at(pointer) };
        found.ok_or_else(|| Error::decode(format!("The response has nothing at `{pointer}`")))
    }
}

impl Client {
    pub(super) async fn read(&self, request: &Request, response: Response) -> Result<Received> {
        let (mut head, content) = response.into_parts();
        let label = Label::of(&head.headers);
        let format = label.format(accepted(request));
        let mut is_blank = false;
        let body = match content.len {
            Some(1..) if format == Format::Binary => Err(label.needs_file()),
            _ => content.buffer(self.limits()).await.and_then(|bytes| {
                is_blank = bytes.trim_ascii().is_empty();
                label.decode(bytes, format)
            }),
        };
        let body = body.map_err(|error| error.maybe_applied(true))?;
        self.classify(&body)?;
        let url = head.extensions.remove().map(|Source(url)| url);
        let location = self.location(&head, url.as_ref());
        Ok(Received { location, headers: head.headers, url, body, status: head.status, is_blank })
    }

    /// Looks at the start of a file, so that a login page or a reported error does not replace a good
    /// one.
    pub(super) async fn vet(&self, request: &Request, response: Response) -> Result<Response> {
        let (head, mut content) = response.into_parts();
        let label = Label::of(&head.headers);
        let accept = accepted(request);
        let format = label.format(accept);
        let is_stray_page = format == Format::Page && !accept.contains("*/*");
        if is_stray_page || (format == Format::Json && self.api.classify.is_some()) {
            let mut start = Vec::new();
            read_start(&mut content, &mut start)
                .await
                .map_err(|error| error.maybe_applied(true))?;
            if is_stray_page && !opens_as_json(&start) {
                return Err(stray_page().maybe_applied(true));
            }
            Json::parse(&*start).map_or(Ok(()), |body| self.classify(&body))?;
            content.chunks = stream::iter([Ok(start.into())]).chain(content.chunks).boxed();
        }
        Ok(Response::from_parts(head, content))
    }

    /// The error that the CLI's author sees in the body of a successful response, if any.
    pub(super) fn classify(&self, body: &Json) -> Result<()> {
        self.api.classify.as_ref().and_then(|classify| classify(body)).map_or(Ok(()), Err)
    }

    /// The status matters most, so a body that is huge, slow or broken is only cut short.
    pub(crate) async fn error_for(&self, response: Response) -> Error {
        let (head, mut content) = response.into_parts();
        let mut bytes = Vec::new();
        let _cut_short = timeout(ERROR_BODY_WAIT, read_start(&mut content, &mut bytes)).await;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let mut body = serde_json::from_str(&text).unwrap_or_else(|_| Value::from(text.trim()));
        // Before it is shortened, which could leave half a secret that nothing would recognise.
        self.secrets.redact_value(&mut body);
        from_response(&head, body, &self.api.manifest.status_rules, self.limits().details_bytes)
    }
}

fn accepted(request: &Request) -> &str {
    request.headers().get(ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default()
}

/// Reads enough to hold any real error, and leaves the rest in `content`.
async fn read_start(content: &mut Content, start: &mut Vec<u8>) -> Result<()> {
    while start.len() < ERROR_BODY_BYTES {
        match content.chunks.try_next().await? {
            Some(chunk) => start.extend_from_slice(&chunk),
            None => {
                // A stream that has ended must not be asked again.
                content.chunks = stream::empty().boxed();
                break;
            }
        }
    }
    Ok(())
}
