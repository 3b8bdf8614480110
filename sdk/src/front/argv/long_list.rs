//! A list on stdin that is too long to hold, read an item at a time. It is an array, or the `data` of
//! an envelope.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use super::input::Line;
use crate::base::json::Nesting;
use crate::base::{Error, Json, Limits, Result};
use crate::host::Lines;

pub(super) struct LongList {
    /// The envelope's text before the list, if there is an envelope.
    head: Option<Vec<u8>>,
    has_ended: bool,
}

impl LongList {
    /// `text` was read from `lines` and has outgrown the limit. If it is the start of one list, its
    /// items are put back, to be read again one by one.
    pub(super) fn open(text: &[u8], lines: &mut Lines, limits: &Limits) -> Option<Self> {
        let start = text.get(..limits.input_bytes)?;
        let first_value = Deserializer::from_slice(start).into_iter::<IgnoredAny>().next()?;
        if !first_value.is_err_and(|cause| cause.is_eof()) {
            return None;
        }
        let bracket = memchr::memchr(b'[', start)?;
        let head = Some(text[..bracket].trim_ascii().to_vec()).filter(|head| !head.is_empty());
        if head.as_ref().is_some_and(|head| envelope(head, b"").is_none()) {
            return None;
        }
        lines.unread(&text[bracket + 1..]);
        Some(Self { head, has_ended: false })
    }

    pub(super) fn next_item(&mut self, lines: &mut Lines, limits: &Limits) -> Result<Option<Json>> {
        if self.has_ended {
            return Ok(None);
        }
        let (item, end) = read_until(b",]", lines, limits)?;
        self.has_ended = end == b']';
        Json::parse(item).map(Some).map_err(|_| invalid(lines, "an item is not JSON"))
    }

    /// Reads what follows the last item, and gives the envelope with an empty list.
    pub(super) fn close(self, lines: &mut Lines, limits: &Limits) -> Result<Option<Json>> {
        let Some(head) = self.head else { return Ok(None) };
        let (tail, _) = read_until(b"}", lines, limits)?;
        let envelope = envelope(&head, &tail);
        envelope.map(Some).ok_or_else(|| invalid(lines, "what holds the list is no envelope"))
    }
}

/// The envelope of a success that has this text before and after its `data`, if it is one.
fn envelope(head: &[u8], tail: &[u8]) -> Option<Json> {
    let envelope = Json::parse([head, b"[]", tail, b"}"].concat()).ok()?;
    let value: Value = envelope.decode().ok()?;
    let is_around_data = value["data"].as_array().is_some_and(Vec::is_empty);
    (is_around_data && matches!(Line::of(&value), Line::Success { .. })).then_some(envelope)
}

/// The text up to the first of `ends` that is outside any value, and that byte.
fn read_until(ends: &[u8], lines: &mut Lines, limits: &Limits) -> Result<(Vec<u8>, u8)> {
    let mut text = Vec::new();
    let mut nesting = Nesting::default();
    loop {
        let available = lines.available()?;
        if available.is_empty() {
            return Err(invalid(lines, "it ends before the list does"));
        }
        let end = available.iter().position(|byte| {
            let is_end = !nesting.is_open() && ends.contains(byte);
            nesting.follow(&[*byte]);
            is_end
        });
        let len = end.unwrap_or(available.len());
        let end = available.get(len).copied();
        text.extend_from_slice(&available[..len]);
        lines.consume(len + usize::from(end.is_some()));
        if text.len() > limits.input_bytes {
            return Err(invalid(lines, &limits.input_too_large()));
        }
        if let Some(end) = end {
            return Ok((text, end));
        }
    }
}

fn invalid(lines: &Lines, cause: &str) -> Error {
    Error::bad_argument("stdin", format!("is not valid on line {}: {cause}", lines.number()))
}
