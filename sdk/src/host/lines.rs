//! stdin a line at a time, for input that may be of any length.

use std::io::BufRead;
use std::sync::Arc;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use super::{Host, Streams};
use crate::base::{Error, Limits, Result, lock};

/// Stands for bytes that could not be decoded. No UTF-8 has it.
const MALFORMED: u8 = 0xFF;

/// The lines of stdin, which is UTF-8, or UTF-16 with a byte order mark. A line that is too long
/// or is no text is an error, and the next one can still be read. It blocks.
pub(crate) struct Lines {
    streams: Arc<Streams>,
    limits: Limits,
    /// `None` once stdin has ended.
    decoder: Option<Decoder>,
    decoded: Vec<u8>,
    /// How much of `decoded` has been given out.
    taken: usize,
    /// How many line ends have been given out.
    line_ends: usize,
}

impl Lines {
    /// Why bytes that are not UTF-8 are refused.
    pub(crate) const NOT_TEXT: &str = "it is not valid text; save it as UTF-8";

    pub(crate) fn new(host: &Host, limits: &Limits) -> Result<Self> {
        host.claim_stdin().map_err(Error::invalid)?;
        Ok(Self {
            streams: Arc::clone(&host.streams),
            limits: limits.clone(),
            decoder: Some(UTF_8.new_decoder()),
            decoded: Vec::new(),
            taken: 0,
            line_ends: 0,
        })
    }

    /// The number of the line that is read next, from 1.
    pub(crate) fn number(&self) -> usize {
        self.line_ends + 1
    }

    /// What has come and has not been consumed. It is empty only at the end, and may not be UTF-8.
    pub(crate) fn available(&mut self) -> Result<&[u8]> {
        while self.taken == self.decoded.len() && self.decoder.is_some() {
            self.refill()?;
        }
        Ok(&self.decoded[self.taken..])
    }

    /// Takes `len` of the bytes that are [available](Self::available).
    pub(crate) fn consume(&mut self, len: usize) -> &[u8] {
        let bytes = &self.decoded[self.taken..][..len];
        self.taken += len;
        self.line_ends += count_line_ends(bytes);
        bytes
    }

    /// Puts back the bytes that were taken last.
    pub(crate) fn unread(&mut self, bytes: &[u8]) {
        self.decoded = [bytes, &self.decoded[self.taken..]].concat();
        self.taken = 0;
        self.line_ends -= count_line_ends(bytes);
    }

    /// Takes the rest of the line, or as much of that as has come.
    pub(crate) fn next_piece(&mut self) -> Result<&[u8]> {
        let available = self.available()?;
        let len = memchr::memchr(b'\n', available).map_or(available.len(), |end| end + 1);
        Ok(self.consume(len))
    }

    fn next_line(&mut self) -> Result<Option<String>> {
        let number = self.number();
        let limit = self.limits.input_bytes;
        let mut line = Vec::new();
        loop {
            let piece = self.next_piece()?;
            // The rest of a line that is too long is passed over.
            if line.len() <= limit {
                line.extend_from_slice(piece);
            }
            if piece.is_empty() || piece.ends_with(b"\n") {
                break;
            }
        }
        if line.is_empty() {
            return Ok(None);
        }
        let refuse =
            |why: &str| Error::invalid(format!("Cannot read line {number} of stdin: {why}"));
        if line.len() > limit {
            return Err(refuse(&self.limits.input_too_large()));
        }
        String::from_utf8(line).map(Some).map_err(|_| refuse(Self::NOT_TEXT))
    }

    /// Replaces `decoded` with what stdin has next, without waiting for more than that.
    fn refill(&mut self) -> Result<()> {
        self.decoded.clear();
        self.taken = 0;
        let Some(mut decoder) = self.decoder.take() else { return Ok(()) };
        let mut stdin = lock(&self.streams.stdin);
        let bytes = stdin.fill_buf().map_err(|cause| Error::io("read", "stdin", cause))?;
        let is_last = bytes.is_empty();
        self.decoded.resize(32 << 10, 0);
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(bytes, &mut self.decoded, is_last);
        stdin.consume(read);
        self.decoded.truncate(written);
        if matches!(result, DecoderResult::Malformed(..)) {
            self.decoded.push(MALFORMED);
        }
        self.decoder = (!is_last).then_some(decoder);
        Ok(())
    }
}

impl Iterator for Lines {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        self.next_line().transpose()
    }
}

fn count_line_ends(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}
