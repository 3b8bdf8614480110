//! JSON values that each end a line: NDJSON, or values that are laid out over several lines.

use std::mem::take;

use super::{Flow, Record, Splitter};
use crate::base::json::{Buffer, Nesting};
use crate::base::{Json, Result};
use crate::client::label::{Label, without_bom};

pub(super) struct Values {
    label: Label,
    /// The lines of a value that is still open, and then the line that has not ended yet.
    held: Vec<u8>,
    /// Where that last line starts.
    line_start: usize,
    nesting: Nesting,
}

impl Splitter for Values {
    fn push(&mut self, mut chunk: &[u8], records: &mut Vec<Record>) -> Result<Flow> {
        while let Some(end) = memchr::memchr(b'\n', chunk) {
            self.held.extend_from_slice(&chunk[..=end]);
            chunk = &chunk[end + 1..];
            records.extend(self.end_line()?.map(Record::from));
        }
        self.held.extend_from_slice(chunk);
        Ok(Flow::Continues)
    }

    fn finish(&mut self, records: &mut Vec<Record>) -> Result<()> {
        if !self.is_blank() {
            records.push(self.take_value()?.into());
        }
        Ok(())
    }

    fn held_bytes(&self) -> usize {
        self.held.len()
    }
}

impl Values {
    pub(super) fn new(label: Label) -> Self {
        Self { label, held: Vec::new(), line_start: 0, nesting: Nesting::default() }
    }

    /// The value that the line completes, if any.
    fn end_line(&mut self) -> Result<Option<Json>> {
        if self.line_start == 0 {
            if self.is_blank() {
                self.held.clear();
                return Ok(None);
            }
            // Nearly every line is a whole value, and is spared the slower search for its end.
            if let Ok(value) = self.parse(self.held.clone()) {
                self.held.clear();
                return Ok(Some(value));
            }
        }
        self.nesting.follow(&self.held[self.line_start..]);
        self.line_start = self.held.len();
        // No string spans lines, so one that is open is an error that need not wait.
        if self.nesting.is_open() && !self.nesting.is_in_string() {
            return Ok(None);
        }
        self.take_value().map(Some)
    }

    fn is_blank(&self) -> bool {
        without_bom(&self.held).trim_ascii().is_empty()
    }

    fn take_value(&mut self) -> Result<Json> {
        self.line_start = 0;
        self.nesting = Nesting::default();
        let bytes = take(&mut self.held);
        self.parse(bytes)
    }

    fn parse(&self, bytes: Vec<u8>) -> Result<Json> {
        Json::read(self.label.to_utf8(Buffer::Heap(bytes))?)
    }
}
