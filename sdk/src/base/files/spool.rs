//! Keeps what a pipe gave, since a request must know its length and a retry must read it again.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use tempfile::SpooledTempFile;

use crate::base::lock;

/// More than this goes to a temporary file. That has no name, so not even a kill leaves it behind.
const MOST_HELD_BYTES: usize = 1 << 20;

/// Clones share the content, and each reads it from where it was cloned.
#[derive(Clone, Debug)]
pub(crate) struct Spool {
    content: Arc<Mutex<SpooledTempFile>>,
    position: u64,
    pub(crate) len: u64,
}

impl Spool {
    /// Reads `pipe` to its end. It blocks.
    pub(crate) fn fill(pipe: &mut dyn Read) -> io::Result<Self> {
        let mut content = SpooledTempFile::new(MOST_HELD_BYTES);
        let len = io::copy(pipe, &mut content)?;
        Ok(Self { content: Arc::new(Mutex::new(content)), position: 0, len })
    }
}

impl Read for Spool {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut content = lock(&self.content);
        content.seek(SeekFrom::Start(self.position))?;
        let count = content.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}
