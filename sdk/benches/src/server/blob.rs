//! The 1 GiB file of the transfer rows, which is never held whole.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::iter;
use std::path::Path;

use axum::body::Bytes;
use serde::{Deserialize, Serialize};

pub const BYTES: usize = 1 << 30;
pub const UPLOAD_FILE: &str = "upload.bin";
pub const DOWNLOAD_FILE: &str = "download.bin";
const CHUNK_BYTES: usize = 1 << 20;

/// Shows that a transfer was intact, and is cheap enough to work out while it is being timed.
#[derive(Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Digest {
    bytes: usize,
    crc32: u32,
}

impl Digest {
    pub fn expected() -> Self {
        chunks().fold(Self::default(), |digest, chunk| digest.and(&chunk))
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::with_capacity(CHUNK_BYTES, File::open(path)?);
        let mut digest = Self::default();
        while !file.fill_buf()?.is_empty() {
            digest = digest.and(file.buffer());
            file.consume(file.buffer().len());
        }
        Ok(digest)
    }

    pub fn and(self, chunk: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc32);
        hasher.update(chunk);
        Self { bytes: self.bytes + chunk.len(), crc32: hasher.finalize() }
    }
}

pub fn chunks() -> impl Iterator<Item = Bytes> {
    let mut chunk = vec![0; CHUNK_BYTES];
    fastrand::Rng::with_seed(0).fill(&mut chunk);
    iter::repeat_n(chunk.into(), BYTES / CHUNK_BYTES)
}

pub fn provide_upload(folder: &Path) -> io::Result<()> {
    let path = folder.join(UPLOAD_FILE);
    if path.exists() {
        return Ok(());
    }
    let mut file = File::create(path)?;
    chunks().try_for_each(|chunk| file.write_all(&chunk))?;
    // Otherwise the kernel would write it out during a timed run.
    file.sync_all()
}

/// A leftover would pass another subject's check, and replacing it would be timed.
pub fn remove_download(folder: &Path) -> io::Result<()> {
    let path = folder.join(DOWNLOAD_FILE);
    if path.exists() { fs::remove_file(path) } else { Ok(()) }
}
