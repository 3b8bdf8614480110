//! Asks for gzip and undoes it. reqwest's own decoder drops all but the first member of a gzip
//! stream without a word, and knows only one spelling of the name.

use std::io;

use async_compression::tokio::bufread::GzipDecoder;
use futures_util::{StreamExt, TryStreamExt, stream};
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, RANGE};
use http::{HeaderMap, HeaderValue};
use tokio::io::AsyncBufReadExt;
use tokio_util::io::{ReaderStream, StreamReader};

use super::Content;
use crate::base::Error;

const CHUNK_BYTES: usize = 64 << 10;

/// A range counts compressed bytes, and a part of those cannot be undone.
pub(super) fn ask(headers: &mut HeaderMap) {
    if !headers.contains_key(RANGE) {
        headers.entry(ACCEPT_ENCODING).or_insert(HeaderValue::from_static("gzip"));
    }
}

/// `content` as it was before gzip, with `headers` to match.
pub(super) fn undo(headers: &mut HeaderMap, content: Content) -> Content {
    let is_gzip = |coding: &HeaderValue| {
        ["gzip", "x-gzip"]
            .iter()
            .any(|name| coding.as_bytes().eq_ignore_ascii_case(name.as_bytes()))
    };
    if !headers.get(CONTENT_ENCODING).is_some_and(is_gzip) {
        return content;
    }
    headers.remove(CONTENT_ENCODING);
    headers.remove(CONTENT_LENGTH);
    let mut packed = StreamReader::new(content.chunks.map_err(io::Error::other));
    let opened = async move {
        // A 204 or the answer to a HEAD may name a coding too.
        if packed.fill_buf().await?.is_empty() {
            return io::Result::Ok(stream::empty().boxed());
        }
        let mut decoder = GzipDecoder::new(packed);
        decoder.multiple_members(true);
        Ok(ReaderStream::with_capacity(decoder, CHUNK_BYTES).boxed())
    };
    Content { chunks: stream::once(opened).try_flatten().map_err(broken).boxed(), len: None }
}

/// The connection's own error, or else the decoder's.
fn broken(cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(|cause| {
        let message = format!("The compressed response is damaged or cut short: {cause}");
        Error::network("connection_lost", message).retryable().maybe_applied(true).transient(true)
    })
}
