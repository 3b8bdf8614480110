//! Lets only text through to a terminal, for `--output-file -`.

use encoding_rs::{Decoder, UTF_8};

use crate::base::Error;
use crate::base::text::harmless;

pub(super) struct TerminalText {
    decoder: Decoder,
    pub(super) saw_binary: bool,
}

impl TerminalText {
    pub(super) fn new() -> Self {
        Self { decoder: UTF_8.new_decoder(), saw_binary: false }
    }

    /// What may be shown of the next `bytes`, or `None` if they are no text. A letter may be split
    /// between two calls.
    pub(super) fn pass(&mut self, bytes: &[u8]) -> Option<String> {
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len())?);
        let (_, _, is_malformed) = self.decoder.decode_to_string(bytes, &mut text, false);
        self.saw_binary |= is_malformed || text.contains('\0');
        (!self.saw_binary).then(|| harmless(&text).into_owned())
    }
}

pub(super) fn binary_refused() -> Error {
    Error::bad_argument("--output-file", "is the terminal, and the content is not UTF-8 text")
        .hint("Name a file, or redirect stdout")
}
