//! Makes sure that a response is the file that was asked for, so that nothing else replaces a good
//! one.

use encoding_rs::UTF_8;
use futures_util::{StreamExt, TryStreamExt, stream};
use http::header::{CONTENT_DISPOSITION, CONTENT_RANGE, RANGE};
use http::response::Parts;
use http::{HeaderMap, StatusCode};
use regex_lite::Regex;

use super::Client;
use super::label::{Format, Label, is_enough_to_tell, opens_as_json, stray_page};
use super::receive::{Asked, holds_any_error, is_json_so_far};
use super::redirect::Source;
use crate::base::json::Nesting;
use crate::base::{Error, Result};
use crate::transport::{AsStored, Content, Request, Response, has_extension};

const PAGE_EXTENSIONS: &[&str] = &["html", "htm", "xhtml"];

/// The file that a response is bound for.
pub(crate) struct Target {
    /// As the caller named it; empty if a handler reads the content itself.
    pub(crate) path: String,
    /// Whether the command exists to fetch a file, and is not just having its answer saved.
    pub(crate) is_download: bool,
}

impl Target {
    pub(super) fn mark(&self, request: &mut Request) {
        if self.is_download {
            let names = vec![self.path.clone(), request.uri().path().to_owned()];
            request.extensions_mut().insert(AsStored { names });
        }
    }
}

impl Client {
    /// `response`, unless it is something else than the file. Its content fails if it is cut off.
    pub(super) async fn vet(
        &self,
        request: &Request,
        target: &Target,
        response: Response,
    ) -> Result<Response> {
        let asked = Asked::new(request, response.status());
        let needs_content = target.is_download || !asked.is_write;
        let refusal = match response.status().as_u16() {
            202 if needs_content => {
                self.error_for(response).await.noting("The file is not ready yet").retryable()
            }
            204 | 205 if needs_content => self.error_for(response).await.noting("It sent no file"),
            206 if !request.headers().contains_key(RANGE) && lacks_bytes(response.headers()) => {
                Error::api("http_error", "The server sent only a part of the file").code(206)
            }
            _ => return self.vet_content(request, target, response).await,
        };
        Err(refusal.maybe_applied(true))
    }

    async fn vet_content(
        &self,
        request: &Request,
        target: &Target,
        response: Response,
    ) -> Result<Response> {
        let applied = |error: Error| error.maybe_applied(true);
        let (head, mut content) = response.into_parts();
        let asked = Asked::new(request, head.status);
        let label = Label::of(&head.headers);
        let start = content.peek(is_enough_to_tell).await.map_err(applied)?;
        let format = label.format(&start);
        let wants_only_json = asked.wants_json() && !asked.accept.contains("*/*");

        let is_json = match format {
            Format::Json => true,
            Format::MaybeJson if wants_only_json => {
                is_json_so_far(&content.peek(holds_any_error).await.map_err(applied)?)
            }
            _ => false,
        };
        if is_json {
            self.classify_start(&mut content, &head).await?;
            let encoding = label.encoding(&start);
            // In other encodings, a byte of some letter may look like a quote.
            let is_legible = encoding == UTF_8 || encoding.is_single_byte();
            let is_range = head.status == StatusCode::PARTIAL_CONTENT && lacks_bytes(&head.headers);
            if opens_as_json(&start) && is_legible && !is_range {
                content = failing_if_cut_off(content);
            }
        } else if wants_only_json {
            if asked.is_stray_page(&label, format) {
                return Err(applied(stray_page("JSON")));
            }
        } else if format == Format::Page && !asked.is_confirmed {
            let page = content.peek(holds_any_error).await.map_err(applied)?;
            check_page(request, target, &head, &page).map_err(applied)?;
        }
        Ok(Response::from_parts(head, content))
    }
}

/// Whether a 206 leaves bytes out. Some APIs answer so with a page of items, which is whole.
fn lacks_bytes(headers: &HeaderMap) -> bool {
    let Some(range) = headers.get(CONTENT_RANGE).and_then(|range| range.to_str().ok()) else {
        return true;
    };
    let Some(bytes) = range.strip_prefix("bytes") else { return false };
    let is_whole = || {
        let (last, size) = bytes.trim_start().strip_prefix("0-")?.split_once('/')?;
        Some(last.parse::<u64>().ok()?.checked_add(1)? == size.parse::<u64>().ok()?)
    };
    is_whole() != Some(true)
}

/// HTML is the file only if the server, the request or the file's name says so.
fn check_page(request: &Request, target: &Target, head: &Parts, page: &[u8]) -> Result<()> {
    if is_offered_as_file(&head.headers) {
        return Ok(());
    }
    let is_requested = Asked::new(request, head.status).wants_html()
        || has_extension(request.uri().path(), PAGE_EXTENSIONS);
    let source = head.extensions.get().map(|Source(url)| url.path());
    let was_redirected = source.is_some_and(|path| path != request.uri().path());
    if is_requested && !was_redirected {
        return Ok(());
    }
    if asks_for_password(page) {
        return Err(stray_page("the file"));
    }
    if is_requested || has_extension(&target.path, PAGE_EXTENSIONS) {
        return Ok(());
    }
    Err(stray_page("the file").hint(
        "Check whether a proxy wants you to log in. If the page is the file, end its name in .html",
    ))
}

fn is_offered_as_file(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_DISPOSITION).is_some_and(|disposition| {
        let disposition = String::from_utf8_lossy(disposition.as_bytes()).to_ascii_lowercase();
        disposition.starts_with("attachment") || disposition.contains("filename")
    })
}

fn asks_for_password(page: &[u8]) -> bool {
    Regex::new(r#"(?i)<input[^<>]*type\s*=\s*["']?password"#)
        .is_ok_and(|field| field.is_match(&String::from_utf8_lossy(page)))
}

/// JSON that ends in an error if it stops inside a value. None of it is kept in memory.
fn failing_if_cut_off(Content { chunks, len }: Content) -> Content {
    let chunks = stream::try_unfold((chunks, Nesting::default()), |state| async move {
        let (mut chunks, mut nesting) = state;
        match chunks.try_next().await? {
            Some(chunk) => {
                nesting.follow(&chunk);
                Ok(Some((chunk, (chunks, nesting))))
            }
            None if nesting.is_open() => Err(Error::decode("The response's JSON is cut off")),
            None => Ok(None),
        }
    });
    Content { chunks: chunks.boxed(), len }
}
