//! The one classifier of responses. It goes by their `Content-Type` and their first bytes, and never
//! by what a route predicted.

use agent_cli_codegen::media::{Media, MediaType};
use encoding_rs::{Encoding, UTF_8};
use http::HeaderMap;
use http::header::CONTENT_TYPE;

use crate::base::json::Buffer;
use crate::base::{Error, Result};

pub(super) const BOM: &[u8] = "\u{feff}".as_bytes();
const PAGE_OPENINGS: &[&[u8]] = &[b"<!doctype html", b"<html", b"<head", b"<body"];
const EVENT_OPENINGS: &[&[u8]] = &[b"data:", b"event:", b"id:", b"retry:", b":"];
/// After this much white space, the label decides alone.
const MOST_BYTES_TO_TELL: usize = 1024;

pub(crate) fn content_type(headers: &HeaderMap) -> Option<&str> {
    headers.get(CONTENT_TYPE)?.to_str().ok()
}

/// What a response says that it is.
pub(super) struct Label(MediaType);

/// What a response is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    /// One JSON value or several, unless it is damaged.
    Json,
    /// Only the whole can tell: careless servers label JSON as text, and a log may start with `[`.
    MaybeJson,
    Events,
    /// HTML.
    Page,
    Text,
    Binary,
}

impl Label {
    pub(super) fn of(headers: &HeaderMap) -> Self {
        Self(MediaType::new(content_type(headers).unwrap_or_default()))
    }

    pub(super) fn kind(&self) -> Media {
        self.0.kind()
    }

    /// `start` is the whole body, or enough of it for [`is_enough_to_tell`].
    pub(super) fn format(&self, start: &[u8]) -> Format {
        // File stores give this type to whatever they hold, JSON and HTML files included.
        let is_any_file = self.0.essence().ends_with("/octet-stream");
        let is_json = opens_as_json(start);
        let is_page = opens_with_any(start, PAGE_OPENINGS);
        let is_events = opens_with_any(start, EVENT_OPENINGS);
        match self.kind() {
            Media::Json | Media::JsonLines | Media::Unstated if is_json => Format::Json,
            Media::Html | Media::Text | Media::EventStream if is_json => Format::MaybeJson,
            Media::Binary if is_any_file && is_json => Format::MaybeJson,
            Media::Binary if is_page && !is_any_file => Format::Page,
            Media::Binary | Media::Form | Media::Multipart => Format::Binary,
            Media::Html if opening(start).starts_with(b"<") => Format::Page,
            Media::Json | Media::JsonLines | Media::Unstated | Media::EventStream if is_page => {
                Format::Page
            }
            Media::EventStream => Format::Events,
            Media::Html | Media::Text | Media::Unstated if is_events => Format::Events,
            Media::Json | Media::JsonLines => Format::Json,
            Media::Unstated => Format::MaybeJson,
            Media::Html | Media::Text => Format::Text,
        }
    }

    /// The encoding that a byte order mark or the `charset` declares.
    pub(super) fn encoding(&self, start: &[u8]) -> &'static Encoding {
        let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
        marked.or_else(|| Encoding::for_label(self.0.charset()?.as_bytes())).unwrap_or(UTF_8)
    }

    /// `bytes` in UTF-8. Those that claim to be so already are neither copied nor checked.
    pub(super) fn to_utf8(&self, bytes: Buffer) -> Result<Buffer> {
        let encoding = self.encoding(&bytes);
        if encoding == UTF_8 {
            return Ok(bytes);
        }
        match encoding.decode(&bytes) {
            (text, _, false) => Ok(Buffer::Heap(text.into_owned().into())),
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

/// Whether more bytes could not change the format. A stream must not wait for more than that.
pub(super) fn is_enough_to_tell(start: &[u8]) -> bool {
    let opening = opening(start);
    let may_become = |whole: &&[u8]| {
        whole.len() > opening.len() && whole[..opening.len()].eq_ignore_ascii_case(opening)
    };
    let is_open = PAGE_OPENINGS.iter().chain(EVENT_OPENINGS).chain([&BOM]).any(may_become);
    !is_open || start.len() >= MOST_BYTES_TO_TELL
}

pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BOM).unwrap_or(bytes)
}

fn opening(bytes: &[u8]) -> &[u8] {
    without_bom(bytes).trim_ascii_start()
}

fn opens_with_any(bytes: &[u8], openings: &[&[u8]]) -> bool {
    let text = opening(bytes);
    openings.iter().any(|it| text.get(..it.len()).is_some_and(|text| text.eq_ignore_ascii_case(it)))
}

pub(super) fn opens_as_json(bytes: &[u8]) -> bool {
    opens_with_any(bytes, &[b"{", b"["])
}

/// `wanted` is what should have come, such as "JSON".
pub(super) fn stray_page(wanted: &str) -> Error {
    Error::decode(format!("The server sent an HTML page in place of {wanted}"))
        .hint("Check the base URL, and whether a proxy wants you to log in")
}
