//! A request body that names its files, so that a retry can read them again.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bytes::{Bytes, BytesMut};
use schemars::{JsonSchema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::base::blocking;
use crate::base::files::Spool;
use crate::base::progress::Progress;

const CHUNK_BYTES: u64 = 256 << 10;
/// A file that the kernel makes up as it is read reports no size, or that of one page of memory.
const LARGEST_MADE_UP_SIZE: u64 = 64 << 10;
/// Such a file is held in memory, and some never end.
const MOST_HELD_BYTES: u64 = 256 << 20;

/// An argument that is the path of a file to send. The file is streamed, never loaded. On a command
/// line it may also be a pipe, or `-` for stdin.
///
/// ```
/// use agent_cli_sdk::prelude::*;
///
/// /// Attach a photo.
/// #[command(post = "/products/{id}/photos", body = "multipart")]
/// struct Attach {
///     /// Product ID.
///     id: String,
///     /// The image.
///     photo: Upload,
/// }
///
/// /// Add products. The file's extension chooses the type, and `--content-type` that of a pipe.
/// #[command(post = "/products", body = "raw")]
/// struct Import {
///     #[arg(positional, whole_body, content_type = "application/json", content_type = "text/csv")]
///     file: Upload,
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Upload(PathBuf);

impl Upload {
    /// A file that the handler chose.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The path as it was given, which may be `-`.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl JsonSchema for Upload {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Upload".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "format": "file-path"})
    }
}

/// The body of a [`Request`](super::Request).
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub(crate) parts: Vec<Part>,
    /// Counts what the transport has taken, when there are files.
    pub(crate) progress: Option<Progress>,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Bytes(Bytes),
    File { path: PathBuf, len: u64 },
    Spool(Spool),
}

impl Part {
    pub(crate) fn file(path: PathBuf) -> io::Result<Self> {
        let (file, len) = blocking(|| open_regular(&path))?;
        if len > LARGEST_MADE_UP_SIZE {
            return Ok(Self::File { path, len });
        }
        let mut bytes = Vec::new();
        let read = blocking(|| file.take(MOST_HELD_BYTES + 1).read_to_end(&mut bytes))? as u64;
        if read > MOST_HELD_BYTES {
            return Err(io::Error::other("it does not report its size, and has over 256 MiB"));
        }
        // A second reading of a made-up file could have another length than the one announced.
        Ok(if read == len { Self::File { path, len } } else { Self::Bytes(bytes.into()) })
    }

    fn chunks(self) -> Box<dyn Iterator<Item = io::Result<Bytes>> + Send> {
        match self {
            Self::Bytes(bytes) => Box::new([Ok(bytes)].into_iter()),
            Self::File { path, len } => match blocking(|| File::open(path)) {
                Ok(file) => Box::new(in_chunks(Box::new(file), len)),
                Err(error) => Box::new([Err(error)].into_iter()),
            },
            Self::Spool(spool) => Box::new(in_chunks(Box::new(spool.clone()), spool.len)),
        }
    }
}

fn in_chunks(source: Box<dyn Read + Send>, len: u64) -> impl Iterator<Item = io::Result<Bytes>> {
    let mut source = source.take(len);
    // A chunk's memory is used again once its reader lets go of it. Fresh pages for each would
    // take as long as all the rest of an upload.
    let mut handed_out = VecDeque::<Bytes>::new();
    std::iter::from_fn(move || {
        let size = Some(source.limit().min(CHUNK_BYTES)).filter(|size| *size > 0)?;
        let spent = handed_out.pop_front_if(|chunk| chunk.is_unique());
        let mut chunk = BytesMut::from(spent.unwrap_or_default());
        chunk.resize(size as usize, 0);
        let read = blocking(|| source.read_exact(&mut chunk)).map(|()| chunk.freeze());
        Some(read.inspect(|chunk| handed_out.push_back(chunk.clone())))
    })
}

/// The file and the size that it reports. Only a regular file has one, and can be read twice.
fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok((File::open(path)?, metadata.len()))
}

impl Body {
    /// The content, unless part of it is in a file.
    pub fn bytes(&self) -> Option<&[u8]> {
        match self.parts.as_slice() {
            [] => Some(&[]),
            [Part::Bytes(bytes)] => Some(bytes),
            _ => None,
        }
    }

    /// Its size in bytes.
    pub fn len(&self) -> u64 {
        let len = |part: &Part| match part {
            Part::Bytes(bytes) => bytes.len() as u64,
            Part::File { len, .. } => *len,
            Part::Spool(spool) => spool.len,
        };
        self.parts.iter().map(len).sum()
    }

    /// Whether it has no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Reads it from the start, a piece at a time.
    pub fn chunks(&self) -> impl Iterator<Item = io::Result<Vec<u8>>> + Send + use<> {
        self.shared_chunks().map(|chunk| chunk.map(Vec::from))
    }

    /// The same with no copy.
    pub(crate) fn shared_chunks(&self) -> impl Iterator<Item = io::Result<Bytes>> + Send + use<> {
        let progress = self.progress.clone();
        self.parts.clone().into_iter().flat_map(Part::chunks).map(move |chunk| {
            let chunk = chunk?;
            progress.iter().for_each(|progress| progress.advance(chunk.len() as u64));
            Ok(chunk)
        })
    }

    /// Checks that `path` could be sent.
    pub(crate) fn check_file(path: PathBuf) -> io::Result<()> {
        blocking(|| open_regular(&path)).map(drop)
    }
}

impl<T: Into<Vec<u8>>> From<T> for Body {
    fn from(bytes: T) -> Self {
        Self { parts: vec![Part::Bytes(bytes.into().into())], progress: None }
    }
}
