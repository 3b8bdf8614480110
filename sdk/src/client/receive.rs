//! Reads a whole response as data, or as the error that it reports.

use std::time::Duration;

use agent_cli_codegen::media::Media;
use http::header::ACCEPT;
use http::response::Parts;
use http::{HeaderMap, StatusCode};
use serde::de::IgnoredAny;
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::label::{Format, Label, is_enough_to_tell, opens_as_json, stray_page, without_bom};
use super::redirect::Source;
use super::{Client, Explanation};
use crate::base::error::{challenge_attribute, from_response, from_xml};
use crate::base::json::Buffer;
use crate::base::{Error, Json, Result};
use crate::transport::{Content, Request, Response};

/// More than any real error body, so that the message in one is found.
const ERROR_BODY_BYTES: usize = 256 << 10;
const ERROR_BODY_WAIT: Duration = Duration::from_secs(5);

/// A successful response.
pub(crate) struct Received {
    pub(crate) headers: HeaderMap,
    pub(crate) url: Option<Url>,
    /// Where a 201, a 202 or a declared redirect points.
    pub(crate) location: Option<String>,
    pub(crate) body: Json,
    pub(crate) status: StatusCode,
    /// Whether there was no body at all. `body` is then `null`.
    pub(crate) is_blank: bool,
    /// A write was answered in words, such as `OK`, so there is no payload to find or to shape.
    pub(crate) is_acknowledgement: bool,
}

impl Received {
    /// The payload at `pointer`. An empty response has `null` everywhere.
    pub(crate) fn payload(&self, pointer: &str) -> Result<Json> {
        match self.body.at(pointer) {
            Some(payload) => Ok(payload),
            None if self.body.is_null() || self.is_acknowledgement => Ok(Json::null()),
            None => Err(Error::nothing_at(pointer)),
        }
    }
}

/// What was asked, which settles whether a body of some format is an answer to it.
pub(super) struct Asked<'a> {
    pub(super) accept: &'a str,
    pub(super) is_write: bool,
    /// A 201 or 202 to a write. No login page comes with one.
    pub(super) is_confirmed: bool,
}

impl<'a> Asked<'a> {
    pub(super) fn new(request: &'a Request, status: StatusCode) -> Self {
        let accept = request.headers().get(ACCEPT).and_then(|accept| accept.to_str().ok());
        let is_write = !request.method().is_safe();
        let is_confirmed = is_write && matches!(status.as_u16(), 201 | 202);
        Self { accept: accept.unwrap_or_default(), is_write, is_confirmed }
    }

    pub(super) fn wants_json(&self) -> bool {
        self.accept.contains("json")
    }

    pub(super) fn wants_html(&self) -> bool {
        self.accept.contains("html")
    }

    /// Whether text that is not JSON is most likely a login page.
    pub(super) fn is_stray_page(&self, label: &Label, format: Format) -> bool {
        if self.wants_html() || self.is_confirmed {
            return false;
        }
        if !self.wants_json() {
            return format == Format::Page && !self.is_write && !self.accept.contains('*');
        }
        // Some frameworks label any words as HTML, a write's `OK` too.
        format == Format::Page || (label.kind() == Media::Html && !self.is_write)
    }
}

enum Body {
    Blank,
    Json(Json),
    Text(String),
}

impl Client {
    pub(super) async fn read(&self, request: &Request, response: Response) -> Result<Received> {
        let (mut head, content) = response.into_parts();
        let asked = Asked::new(request, head.status);
        let body = self.body(content, &Label::of(&head.headers), &asked).await;
        let body = body.map_err(|error| error.maybe_applied(true))?;
        let is_acknowledgement = asked.is_write && matches!(body, Body::Text(_));
        let is_blank = matches!(body, Body::Blank);
        let body = match body {
            Body::Blank => Json::null(),
            Body::Json(json) => json,
            Body::Text(text) => Json::new(&text)?,
        };
        self.classify(&body, &head)?;
        let location = self.location(&head);
        let url = head.extensions.remove().map(|Source(url)| url);
        Ok(Received {
            location,
            headers: head.headers,
            url,
            body,
            status: head.status,
            is_blank,
            is_acknowledgement,
        })
    }

    async fn body(&self, mut content: Content, label: &Label, asked: &Asked<'_>) -> Result<Body> {
        if label.kind() == Media::Binary {
            // A large file is refused without waiting for it.
            let start = content.peek(is_enough_to_tell).await?;
            if !start.trim_ascii().is_empty() && label.format(&start) == Format::Binary {
                return Err(label.needs_file());
            }
        }
        decode(label.to_utf8(content.buffer(self.limits()).await?)?, label, asked)
    }

    /// Like [`Client::classify`], for JSON that is passed on in pieces. `content` stays whole.
    pub(super) async fn classify_start(&self, content: &mut Content, head: &Parts) -> Result<()> {
        if !self.may_classify(head) {
            return Ok(());
        }
        let start = content.peek(holds_any_error).await;
        let start = start.map_err(|error| error.maybe_applied(true))?;
        match Label::of(&head.headers).to_utf8(Buffer::Heap(start.into())).and_then(Json::read) {
            Ok(body) => self.classify(&body, head),
            Err(_too_long_or_not_json) => Ok(()),
        }
    }

    /// The status matters most, so a body that is huge, slow or broken is only cut short.
    pub(crate) async fn error_for(&self, response: Response) -> Error {
        let (head, mut content) = response.into_parts();
        let mut bytes = Vec::new();
        let _cut_short =
            timeout(ERROR_BODY_WAIT, content.read_until(&mut bytes, holds_any_error)).await;
        let body = error_body(&bytes, &Label::of(&head.headers));
        // Before they are shortened, which could leave half a secret that nothing would recognise.
        let body = self.secrets.redact_json(&body);
        let challenge = challenge_attribute(&head.headers, "error_description");
        let challenge = challenge.map(|description| self.secrets.redact(&description));
        let api = &self.api.manifest;
        let error = from_response(&head, body, challenge, api, self.limits().details_bytes);
        Explanation::apply(&head.extensions, self.advise_on_status(error, &head))
    }
}

pub(super) fn holds_any_error(start: &[u8]) -> bool {
    start.len() >= ERROR_BODY_BYTES
}

/// `bytes` is a whole body in UTF-8.
fn decode(bytes: Buffer, label: &Label, asked: &Asked<'_>) -> Result<Body> {
    if without_bom(&bytes).trim_ascii().is_empty() {
        return Ok(Body::Blank);
    }
    let format = label.format(&bytes);
    let is_json = match format {
        // A write's `OK` is often labelled as JSON, like all else that its server sends.
        Format::Json => opens_as_json(&bytes) || !asked.is_write || is_json_so_far(&bytes),
        Format::MaybeJson => {
            (asked.wants_json() || label.kind() == Media::Unstated) && is_json_so_far(&bytes)
        }
        Format::Events | Format::Page | Format::Text | Format::Binary => false,
    };
    if is_json {
        let unusable = |error| Error::decode(format!("The response is unusable. {error}"));
        return Json::read(bytes).map(Body::Json).map_err(unusable);
    }
    if asked.is_stray_page(label, format) {
        return Err(stray_page(if asked.wants_json() { "JSON" } else { asked.accept }));
    }
    let is_binary = format == Format::Binary || label.kind() == Media::Binary;
    match str::from_utf8(without_bom(&bytes)) {
        Ok(text) if !is_binary => Ok(Body::Text(text.to_owned())),
        _ => Err(label.needs_file()),
    }
}

/// Whether it is JSON, whole or cut off.
pub(super) fn is_json_so_far(bytes: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(without_bom(bytes)).err().is_none_or(|it| it.is_eof())
}

/// An error's body as JSON, or else its text.
fn error_body(bytes: &[u8], label: &Label) -> Json {
    let (text, ..) = label.encoding(bytes).decode(bytes);
    let text = text.trim();
    if let Ok(json) = Json::parse(text) {
        return json;
    }
    let is_page = label.format(bytes) == Format::Page;
    from_xml(text).filter(|_| !is_page).unwrap_or_else(|| Value::from(text)).into()
}
