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
    number: usize,
}

impl Lines {
    pub(crate) fn new(host: &Host, limits: &Limits) -> Result<Self> {
        host.claim_stdin().map_err(Error::invalid)?;
        Ok(Self {
            streams: Arc::clone(&host.streams),
            limits: limits.clone(),
            decoder: Some(UTF_8.new_decoder()),
            decoded: Vec::new(),
            taken: 0,
            number: 0,
        })
    }

    /// The number of the line that was read last, from 1.
    pub(crate) fn number(&self) -> usize {
        self.number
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
        let mut line = Vec::new();
        loop {
            let rest = &self.decoded[self.taken..];
            let end = memchr::memchr(b'\n', rest);
            let piece = end.map_or(rest, |end| &rest[..=end]);
            self.taken += piece.len();
            // The rest of a line that is too long is passed over.
            if line.len() <= self.limits.input_bytes {
                line.extend_from_slice(piece);
            }
            if end.is_some() || self.decoder.is_none() {
                break;
            }
            if let Err(error) = self.refill() {
                return Some(Err(error));
            }
        }
        if line.is_empty() {
            return None;
        }
        self.number += 1;
        let refuse =
            |why: &str| Error::invalid(format!("Cannot read line {} of stdin: {why}", self.number));
        if line.len() > self.limits.input_bytes {
            return Some(Err(refuse(&self.limits.input_too_large())));
        }
        Some(String::from_utf8(line).map_err(|_| refuse("it is not valid text; save it as UTF-8")))
    }
}
