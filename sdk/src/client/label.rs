//! A response's `Content-Type`, and how far to believe it.

use agent_cli_codegen::media::{Media, MediaType};
use encoding_rs::{Encoding, UTF_8};
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use serde_json::Value;

use crate::base::json::Buffer;
use crate::base::{Error, Json, Result};

pub(crate) fn content_type(headers: &HeaderMap) -> Option<&str> {
    headers.get(CONTENT_TYPE)?.to_str().ok()
}

pub(super) struct Label(MediaType);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Json,
    /// Text, though careless servers label JSON so too.
    TextOrJson,
    Text,
    /// HTML where JSON was asked for.
    Page,
    Binary,
}

impl Label {
    pub(super) fn of(headers: &HeaderMap) -> Self {
        Self(MediaType::new(content_type(headers).unwrap_or_default()))
    }

    pub(super) fn kind(&self) -> Media {
        self.0.kind()
    }

    pub(super) fn format(&self, accept: &str) -> Format {
        let wants_json = accept.contains("json");
        match self.kind() {
            Media::Json | Media::JsonLines | Media::Unstated => Format::Json,
            Media::Html | Media::Text | Media::EventStream if !wants_json => Format::Text,
            Media::Html => Format::Page,
            Media::Text | Media::EventStream => Format::TextOrJson,
            Media::Form | Media::Multipart | Media::Binary => Format::Binary,
        }
    }

    pub(super) fn decode(&self, bytes: Buffer, format: Format) -> Result<Json> {
        if bytes.trim_ascii().is_empty() {
            return Ok(Value::Null.into());
        }
        match format {
            Format::Binary => Err(self.needs_file()),
            Format::Json if self.kind() == Media::Unstated && str::from_utf8(&bytes).is_err() => {
                Err(self.needs_file())
            }
            Format::Page if !opens_as_json(&bytes) => Err(stray_page()),
            Format::Text => self.text(&bytes),
            Format::TextOrJson if !opens_as_json(&bytes) => self.text(&bytes),
            _ => Json::read(bytes)
                .map_err(|error| Error::decode(format!("The response is unusable. {error}"))),
        }
    }

    fn text(&self, bytes: &[u8]) -> Result<Json> {
        let encoding = self.0.charset().and_then(|it| Encoding::for_label(it.as_bytes()));
        match encoding.unwrap_or(UTF_8).decode(bytes) {
            (text, _, false) => Json::new(&text),
            _ => Err(self.needs_file()),
        }
    }

    pub(super) fn needs_file(&self) -> Error {
        let kind =
            Some(self.0.essence()).filter(|it| !it.is_empty()).unwrap_or("of no stated type");
        let message = format!("The response is binary ({kind}), so it needs --output-file");
        Error::validation("missing_required", message)
            .hint("Pass --output-file PATH to save it")
            .param("--output-file")
    }
}

pub(super) fn opens_as_json(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    matches!(text.trim_ascii_start().first(), Some(b'{' | b'['))
}

pub(super) fn stray_page() -> Error {
    Error::decode("The server sent an HTML page in place of JSON")
        .hint("Check the base URL, and whether a proxy wants you to log in")
}
