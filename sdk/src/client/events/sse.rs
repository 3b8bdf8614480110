//! Server-sent events, as the HTML standard reads them in "Interpreting an event stream".

use std::mem::take;

use super::{Flow, Record, Splitter};
use crate::base::error::{Clues, message_in};
use crate::base::{Error, Json, Result};
use crate::client::label::without_bom;

/// Not in the standard, but how many APIs end a stream.
const DONE: &str = "[DONE]";

#[derive(Default)]
pub(super) struct Events {
    /// The line that has not ended yet.
    line: Vec<u8>,
    is_past_first_line: bool,
    /// A carriage return ends a line at once, so a line feed right after it ends none.
    follows_carriage_return: bool,
    /// Whether the event that is being read has a field yet.
    has_begun: bool,
    name: String,
    /// Each `data` line, with a line feed after it.
    data: String,
    /// It holds for later events too, until another replaces it.
    last_id: String,
}

impl Splitter for Events {
    fn push(&mut self, mut chunk: &[u8], records: &mut Vec<Record>) -> Result<Flow> {
        while !chunk.is_empty() {
            if take(&mut self.follows_carriage_return) {
                chunk = chunk.strip_prefix(b"\n").unwrap_or(chunk);
            }
            let Some(end) = memchr::memchr2(b'\r', b'\n', chunk) else { break };
            self.line.extend_from_slice(&chunk[..end]);
            self.follows_carriage_return = chunk[end] == b'\r';
            chunk = &chunk[end + 1..];

            let line = self.take_line();
            if !line.is_empty() {
                self.read_field(&line);
            } else if self.is_done() {
                return Ok(Flow::Ended);
            } else {
                records.extend(self.dispatch()?);
            }
        }
        self.line.extend_from_slice(chunk);
        Ok(Flow::Continues)
    }

    /// The standard drops an unfinished event, as a browser will ask again. Here it would be lost.
    fn finish(&mut self, _: &mut Vec<Record>) -> Result<()> {
        let line = self.take_line();
        self.read_field(&line);
        let is_inside_field = !line.trim().is_empty() && !line.starts_with(':');
        if (self.has_begun || is_inside_field) && !self.is_done() {
            let error = Error::network("connection_lost", "The stream ended inside an event");
            return Err(error.retryable().maybe_applied(true));
        }
        Ok(())
    }

    fn held_bytes(&self) -> usize {
        self.line.len() + self.data.len()
    }
}

impl Events {
    fn take_line(&mut self) -> String {
        let bytes = if self.is_past_first_line { &self.line } else { without_bom(&self.line) };
        let line = String::from_utf8_lossy(bytes).into_owned();
        self.is_past_first_line = true;
        self.line.clear();
        line
    }

    fn read_field(&mut self, line: &str) {
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            "event" => value.clone_into(&mut self.name),
            "data" => self.data.extend([value, "\n"]),
            "id" if !value.contains('\0') => value.clone_into(&mut self.last_id),
            // A comment, `retry`, or a field of some later standard.
            _ => return,
        }
        self.has_begun = true;
    }

    fn is_done(&self) -> bool {
        self.data.strip_suffix('\n') == Some(DONE)
    }

    /// Ends the event. One without a `data` line is no record.
    fn dispatch(&mut self) -> Result<Option<Record>> {
        self.has_begun = false;
        let name = take(&mut self.name);
        let lines = take(&mut self.data);
        let Some(text) = lines.strip_suffix('\n') else { return Ok(None) };
        // An event's data need not be JSON.
        let data = Json::parse(text).or_else(|_| Json::new(text))?;
        if name == "error" {
            let body = data.decode().unwrap_or_default();
            let message =
                message_in(&body).unwrap_or_else(|| "The stream reported an error".to_owned());
            return Err(
                Error::api("server_error", message).with_api_code_in(&body, &Clues::default())
            );
        }
        Ok(Some(Record {
            data,
            event: Some(name).filter(|name| !name.is_empty()),
            event_id: Some(self.last_id.clone()).filter(|id| !id.is_empty()),
            is_empty_event: text.is_empty(),
        }))
    }
}
