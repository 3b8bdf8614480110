//! Reads a whole response as data, or as the error that it reports.

use std::time::Duration;

use futures_util::StreamExt;
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use serde_json::Value;
use url::Url;

use super::redirect::Source;
use super::{Plan, Response};
use crate::error::from_response;
use crate::{Context, Error, Json, Result};

/// More than any real error body, so that the message in one is found.
const ERROR_BODY_BYTES: usize = 256 << 10;
const ERROR_BODY_WAIT: Duration = Duration::from_secs(5);

/// A successful response.
pub(crate) struct Received {
    pub(crate) headers: HeaderMap,
    pub(crate) url: Option<Url>,
    pub(crate) body: Json,
}

impl Received {
    /// The payload at `pointer`. An empty response has `null` everywhere.
    pub(crate) fn payload(&self, pointer: &str) -> Result<Json> {
        let found =
            if self.body.is_null() { Some(self.body.clone()) } else { self.body.at(pointer) };
        found.ok_or_else(|| Error::decode(format!("The response has nothing at `{pointer}`")))
    }
}

pub(super) async fn read(cx: &Context, plan: &Plan, response: Response) -> Result<Received> {
    let (mut head, content) = response.into_parts();
    let declared = content_type(&head.headers).unwrap_or_default();
    let wanted = plan.route.headers.get("accept").map_or("application/json", String::as_str);
    let body = async {
        let format = Format::of(declared, wanted);
        if format == Format::Binary && content.len.is_some_and(|len| len > 0) {
            return Err(needs_file(declared));
        }
        decode(content.bytes(cx).await?, format, declared)
    };
    let body = body.await.map_err(|mut error| {
        error.0.maybe_applied = true;
        error
    })?;
    if let Some(error) = cx.app().classify.as_ref().and_then(|classify| classify(&body)) {
        return Err(error);
    }
    let url = head.extensions.remove().map(|Source(url)| url);
    Ok(Received { headers: head.headers, url, body })
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    /// Text, though careless servers label JSON so too.
    TextOrJson,
    Text,
    Page,
    Binary,
}

impl Format {
    fn of(declared: &str, wanted: &str) -> Self {
        let essence = declared.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let is_text =
            essence.starts_with("text/") || essence.ends_with("xml") || essence.ends_with("yaml");
        match essence.as_str() {
            _ if essence.is_empty() || essence.contains("json") => Self::Json,
            _ if is_text && !wanted.contains("json") => Self::Text,
            "text/html" | "application/xhtml+xml" => Self::Page,
            _ if is_text => Self::TextOrJson,
            _ => Self::Binary,
        }
    }
}

fn decode(bytes: Vec<u8>, format: Format, declared: &str) -> Result<Json> {
    let opens_as_json = match bytes.trim_ascii_start().first() {
        None => return Ok(Value::Null.into()),
        Some(first) => matches!(first, b'{' | b'['),
    };
    match format {
        Format::Binary => Err(needs_file(declared)),
        Format::Page if !opens_as_json => {
            Err(Error::decode("The server sent an HTML page in place of JSON")
                .hint("Check the base URL, and whether a proxy wants you to log in"))
        }
        Format::Text => text(&bytes, declared),
        Format::TextOrJson if !opens_as_json => text(&bytes, declared),
        _ => Json::parse(bytes)
            .map_err(|error| Error::decode(format!("The response is unusable. {error}"))),
    }
}

fn text(bytes: &[u8], declared: &str) -> Result<Json> {
    let label =
        declared.split_once("charset=").map_or("utf-8", |(_, label)| label.trim_matches('"'));
    let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap_or(encoding_rs::UTF_8);
    match encoding.decode(bytes) {
        (text, _, false) => Json::new(&text),
        _ => Err(needs_file(declared)),
    }
}

fn needs_file(declared: &str) -> Error {
    Error::validation(
        "missing_required",
        format!("The response is binary ({declared}), so it needs --output-file"),
    )
    .hint("Pass --output-file PATH to save it")
    .param("--output-file")
}

pub(crate) fn content_type(headers: &HeaderMap) -> Option<&str> {
    headers.get(CONTENT_TYPE)?.to_str().ok()
}

/// The status matters most, so a body that is huge, slow or broken is only cut short.
pub(crate) async fn failure(cx: &Context, response: Response) -> Error {
    let (head, mut content) = response.into_parts();
    let mut bytes = Vec::new();
    let reading = async {
        while bytes.len() < ERROR_BODY_BYTES
            && let Some(Ok(chunk)) = content.chunks.next().await
        {
            bytes.extend_from_slice(&chunk);
        }
    };
    let _cut_short = tokio::time::timeout(ERROR_BODY_WAIT, reading).await;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut body = serde_json::from_str(&text).unwrap_or_else(|_| Value::from(text.trim()));
    // Before it is shortened, which could leave half a secret that nothing would recognise.
    cx.redact_value(&mut body);
    from_response(&head, body, &cx.app().status_rules, cx.limits().details_bytes)
}
