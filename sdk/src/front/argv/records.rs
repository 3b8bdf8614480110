//! The records on stdin, one at a time: in envelopes, in arrays, or one to a line.

use std::collections::VecDeque;

use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::input::Line;
use super::long_list::LongList;
use crate::base::json::{List, Nesting, parse_input};
use crate::base::{Error, Json, Limits, Result};
use crate::call::validate::Input;
use crate::engine::Piped;
use crate::host::{Host, Lines};
use crate::manifest::{Command, Param};

/// Only one value of stdin, or one item of a long list, is in memory at a time. So only that has a
/// limit.
pub(super) struct PipedRecords {
    /// `None` after the end, or an error.
    lines: Option<Lines>,
    limits: Limits,
    allows_partial: bool,
    has_had_value: bool,
    waiting: VecDeque<Json>,
    long_list: Option<LongList>,
}

impl PipedRecords {
    pub(super) fn new(host: &Host, limits: &Limits, allows_partial: bool) -> Result<Self> {
        Ok(Self {
            lines: Some(Lines::new(host, limits)?),
            limits: limits.clone(),
            allows_partial,
            has_had_value: false,
            waiting: VecDeque::new(),
            long_list: None,
        })
    }

    /// Makes them the value of `param`. If they are too many to hold, a route gets them back, to
    /// take them one at a time. A handler needs them all at once.
    pub(super) fn give_to(
        mut self,
        param: &Param,
        command: &Command,
        input: &mut Input,
    ) -> Result<Option<Piped>> {
        let mut held = List::default();
        while let Some(record) = self.next().transpose()? {
            held.push(&record);
            if command.route.is_some() && held.bytes() > self.limits.input_bytes {
                return Ok(Some(Box::new(held.finish().items().into_iter().map(Ok).chain(self))));
            }
        }
        let held = held.finish();
        let parse = |(index, record): (usize, &Json)| {
            parse_input(record.as_str(), &self.limits).map_err(|cause| {
                refuse(&format!("is not valid in the record at index {index}: {cause}"))
            })
        };
        let records = held.items().iter().enumerate().map(parse).collect::<Result<Value>>()?;
        input.set(&param.name, records, held.as_str());
        input.spellings.insert(param.name.clone(), "stdin".to_owned());
        Ok(None)
    }

    /// Queues the next records, if there are any. Tells whether stdin may have more.
    fn read_on(&mut self, lines: &mut Lines) -> Result<bool> {
        let Some(mut list) = self.long_list.take() else { return self.read_values(lines) };
        if let Some(item) = list.next_item(lines, &self.limits)? {
            self.waiting.push_back(item);
            self.long_list = Some(list);
        } else if let Some(envelope) = list.close(lines, &self.limits)? {
            // Only now does it say whether its list was whole.
            self.unwrapped(envelope)?;
        }
        Ok(true)
    }

    /// Reads up to a line at whose end no value is open, or until a list proves too long for that.
    fn read_values(&mut self, lines: &mut Lines) -> Result<bool> {
        let first_line = lines.number();
        let invalid = |cause: &dyn std::fmt::Display| {
            refuse(&format!("is not valid in the value that starts on line {first_line}: {cause}"))
        };
        let mut text = Vec::new();
        let mut nesting = Nesting::default();
        loop {
            let piece = lines.next_piece()?;
            nesting.follow(piece);
            text.extend_from_slice(piece);
            // No string goes on past its line, so the parser can name that mistake at once.
            let may_go_on = nesting.is_open() && !nesting.is_in_string();
            let is_through = piece.is_empty() || (piece.ends_with(b"\n") && !may_go_on);
            if text.len() > self.limits.input_bytes {
                let list = LongList::open(&text, lines, &self.limits);
                self.long_list = Some(list.ok_or_else(|| invalid(&self.limits.input_too_large()))?);
                self.has_had_value = true;
                return Ok(true);
            }
            if is_through {
                break;
            }
        }
        if text.is_empty() {
            return if self.has_had_value { Ok(false) } else { Err(empty_stdin()) };
        }
        let text = String::from_utf8(text).map_err(|_| invalid(&Lines::NOT_TEXT))?;
        for value in Deserializer::from_str(&text).into_iter::<&RawValue>() {
            let value = Json::parse(value.map_err(|cause| invalid(&cause))?.get())?;
            let records = self.unwrapped(value)?;
            self.waiting.extend(if records.is_array() { records.items() } else { vec![records] });
            self.has_had_value = true;
        }
        Ok(true)
    }

    /// The data of an envelope, or any other value as it is.
    fn unwrapped(&self, value: Json) -> Result<Json> {
        if value.at("/ok").is_none() && value.at("/notice").is_none() {
            return Ok(value);
        }
        // The data says nothing of the kind of line, and is too large to be decoded for nothing.
        let frame = value.fields().into_iter().map(|(key, field)| {
            let field = if key == "data" { None } else { field.decode().ok() };
            (key, field.unwrap_or(Value::Null))
        });
        match Line::of(&frame.collect()) {
            Line::Cut => Err(refuse("holds a result that was cut to fit a budget")
                .hint("Run the command before this without --max-bytes")),
            Line::Failure => Err(refuse("holds the error of an earlier command")),
            Line::Notice | Line::Preview => Err(refuse("holds a notice or a preview, not records")),
            Line::Success { is_complete: false } if !self.allows_partial => Err(refuse(
                "holds only part of a list",
            )
            .hint("Pass --all-pages to the command before this, or --allow-partial to this one")),
            Line::Success { .. } => Ok(value.at("/data").unwrap_or_else(Json::null)),
            Line::Records => Ok(value),
        }
    }
}

impl Iterator for PipedRecords {
    type Item = Result<Json>;

    fn next(&mut self) -> Option<Result<Json>> {
        while self.waiting.is_empty() {
            let mut lines = self.lines.take()?;
            match self.read_on(&mut lines) {
                Ok(has_more) => self.lines = has_more.then_some(lines),
                Err(error) => {
                    self.waiting.clear();
                    return Some(Err(error));
                }
            }
        }
        self.waiting.pop_front().map(Ok)
    }
}

fn refuse(complaint: &str) -> Error {
    Error::bad_argument("stdin", complaint)
}

fn empty_stdin() -> Error {
    let message = "stdin is empty; the command before this may have failed";
    let error = Error::validation("missing_required", message);
    error.hint("Pipe in an envelope or NDJSON").param("stdin")
}
