//! Asks for a content coding and undoes it. reqwest's own decoder drops all but the first member of
//! a gzip stream without a word, and knows only one spelling of the name.

use std::io;

use agent_cli_codegen::media::MediaType;
use async_compression::tokio::bufread::{GzipDecoder, ZlibDecoder};
use futures_util::{StreamExt, TryStreamExt, stream};
use http::header::{
    ACCEPT_ENCODING, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, RANGE,
};
use http::request::Parts;
use http::{HeaderMap, HeaderName, HeaderValue};
use tokio::io::{AsyncBufReadExt, AsyncReadExt};
use tokio_util::io::{ReaderStream, StreamReader};

use super::{Content, Request, Response};
use crate::base::{Error, Result};

const CHUNK_BYTES: usize = 64 << 10;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Enough of a gzip stream to decode its first bytes.
const GZIP_START_BYTES: usize = 4 << 10;

/// Marks a request for a file, whose checksum must hold.
#[derive(Clone)]
pub(crate) struct AsStored {
    /// Paths by which the file is known, here and on the server.
    pub(crate) names: Vec<String>,
}

struct Coding {
    /// In `Content-Encoding`. The first is the usual one.
    names: &'static [&'static str],
    /// `None` for those that are never asked for, and whose decoders would weigh on every CLI.
    decoder: Option<Decoder>,
    /// The extensions and media subtypes of files that are stored in this coding.
    extensions: &'static [&'static str],
    subtypes: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
enum Decoder {
    Gzip,
    Zlib,
}

/// Any other name is passed over. Servers put `identity`, `none` and even `UTF-8` there.
const CODINGS: &[Coding] = &[
    Coding {
        names: &["gzip", "x-gzip"],
        decoder: Some(Decoder::Gzip),
        extensions: &["gz", "tgz", "svgz"],
        subtypes: &["gzip", "x-gzip", "x-tar", "x-gtar", "x-tgz", "x-compressed-tar", "tar+gzip"],
    },
    Coding { names: &["deflate"], decoder: Some(Decoder::Zlib), extensions: &[], subtypes: &[] },
    Coding { names: &["br"], decoder: None, extensions: &["br"], subtypes: &[] },
    Coding { names: &["zstd"], decoder: None, extensions: &["zst", "tzst"], subtypes: &["zstd"] },
    Coding { names: &["compress", "x-compress"], decoder: None, extensions: &["z"], subtypes: &[] },
];

/// Says which coding the response may have.
pub(super) fn ask(request: &mut Request) {
    // A range counts compressed bytes, and a part of those cannot be undone. And a file that was
    // compressed for the journey could not be told from one that is stored so.
    let is_file = request.extensions().get::<AsStored>().is_some();
    let is_exact = is_file || request.headers().contains_key(RANGE);
    let coding = HeaderValue::from_static(if is_exact { "identity" } else { "gzip" });
    request.headers_mut().entry(ACCEPT_ENCODING).or_insert(coding);
}

/// The file that `request` is for, which [`undo`] must know.
pub(super) fn take_file(request: &mut Parts) -> Option<AsStored> {
    let mut file = request.extensions.remove::<AsStored>()?;
    // A redirect may have led to a more telling name.
    file.names.push(request.uri.path().to_owned());
    Some(file)
}

/// `response` as it was before its codings, with headers to match. An archive keeps its own.
pub(super) async fn undo(response: Response, file: Option<AsStored>) -> Result<Response> {
    let (mut head, mut content) = response.into_parts();
    let mut codings = codings(&head.headers);
    let Some(innermost) = codings.first() else { return Ok(Response::from_parts(head, content)) };
    let is_archive = head.status.is_success()
        && file.is_some_and(|file| innermost.is_part_of(&file, &head.headers));
    if is_archive && (codings.len() > 1 || !holds_gzip(innermost, &mut content).await?) {
        codings.remove(0);
    }
    head.headers.remove(CONTENT_ENCODING);
    for coding in codings.into_iter().rev() {
        head.headers.remove(CONTENT_LENGTH);
        content = coding.decoded(content);
    }
    Ok(Response::from_parts(head, content))
}

/// In the order in which they were applied.
fn codings(headers: &HeaderMap) -> Vec<&'static Coding> {
    let lists = headers.get_all(CONTENT_ENCODING).iter().filter_map(|list| list.to_str().ok());
    let known = |name: &str| {
        CODINGS.iter().find(|it| it.names.iter().any(|it| it.eq_ignore_ascii_case(name.trim())))
    };
    // Each decoder has buffers of its own, and no real response has even three.
    lists.flat_map(|list| list.split(',')).filter_map(known).take(8).collect()
}

/// Whether a gzip archive was compressed once more on its way.
async fn holds_gzip(coding: &Coding, content: &mut Content) -> Result<bool> {
    if coding.decoder != Some(Decoder::Gzip) {
        return Ok(false);
    }
    let start = content.peek(|start| start.len() >= GZIP_START_BYTES).await?;
    let mut inner = [0; GZIP_MAGIC.len()];
    Ok(GzipDecoder::new(&*start).read_exact(&mut inner).await.is_ok() && inner == GZIP_MAGIC)
}

/// Whether `path` ends in a dot and one of `extensions`, in any letter case.
pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, own)| extensions.iter().any(|it| it.eq_ignore_ascii_case(own)))
}

impl Coding {
    /// Whether the coding belongs to the file, as in a `.tar.gz`.
    fn is_part_of(&self, file: &AsStored, headers: &HeaderMap) -> bool {
        let text = |name: HeaderName| {
            String::from_utf8_lossy(headers.get(name).map_or(&[][..], HeaderValue::as_bytes))
        };
        let media = MediaType::new(&text(CONTENT_TYPE));
        let subtype = media.essence().split_once('/').map_or("", |(_, subtype)| subtype);
        // It may be a login page, which must be seen for what it is.
        if subtype == "html" {
            return false;
        }
        let disposition = text(CONTENT_DISPOSITION);
        let offered = disposition.split(';').map(|parameter| parameter.trim_matches([' ', '"']));
        let mut names = file.names.iter().map(String::as_str).chain(offered);
        self.subtypes.contains(&subtype) || names.any(|name| has_extension(name, self.extensions))
    }

    /// A failure is in the content, so that the response's status is still seen.
    fn decoded(&'static self, content: Content) -> Content {
        let name = self.names[0];
        let mut packed = StreamReader::new(content.chunks.map_err(io::Error::other));
        let opened = async move {
            // A 204 or the answer to a HEAD may name a coding too.
            if packed.fill_buf().await?.is_empty() {
                return Ok(stream::empty().boxed());
            }
            match self.decoder {
                Some(Decoder::Gzip) => {
                    let mut decoder = GzipDecoder::new(packed);
                    decoder.multiple_members(true);
                    Ok(ReaderStream::with_capacity(decoder, CHUNK_BYTES).boxed())
                }
                Some(Decoder::Zlib) => {
                    Ok(ReaderStream::with_capacity(ZlibDecoder::new(packed), CHUNK_BYTES).boxed())
                }
                None => Err(io::Error::other(unsupported(name))),
            }
        };
        let chunks = stream::once(opened).try_flatten().map_err(move |cause| broken(name, cause));
        Content { chunks: chunks.boxed(), len: None }
    }
}

fn unsupported(coding: &str) -> Error {
    Error::decode(format!("The response is compressed with {coding}, which cannot be read"))
        .hint("The server or a proxy must send gzip, deflate or no content coding")
}

/// The connection's own error, or else the decoder's.
fn broken(coding: &str, cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(|cause| {
        let message = format!("The response's {coding} coding is damaged or cut short: {cause}");
        Error::network("connection_lost", message).retryable().maybe_applied(true).transient(true)
    })
}
