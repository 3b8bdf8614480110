//! The records on stdin, one at a time: in envelopes, in arrays, or one to a line.

use std::collections::VecDeque;

use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::input::Line;
use crate::base::json::{List, Nesting, parse_input};
use crate::base::{Error, Json, Limits, Result};
use crate::call::validate::Input;
use crate::engine::Piped;
use crate::host::{Host, Lines};
use crate::manifest::{Command, Flag, Param};

/// Only one value of stdin is in memory at a time, so only that has a limit.
pub(super) struct PipedRecords {
    /// `None` after the end, or an error.
    lines: Option<Lines>,
    limits: Limits,
    allows_partial: bool,
    has_had_value: bool,
    waiting: VecDeque<Json>,
}

impl PipedRecords {
    pub(super) fn new(host: &Host, limits: &Limits, allows_partial: bool) -> Result<Self> {
        Ok(Self {
            lines: Some(Lines::new(host, limits)?),
            limits: limits.clone(),
            allows_partial,
            has_had_value: false,
            waiting: VecDeque::new(),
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
            if held.bytes() <= self.limits.input_bytes {
                continue;
            }
            if command.route.is_none() {
                let each = Flag::Each.name_for(command);
                let error = refuse(&format!("is not valid: {}", self.limits.input_too_large()));
                return Err(error.hint(format!("Pass --{each} to run it once for each record")));
            }
            return Ok(Some(Box::new(held.finish().items().into_iter().map(Ok).chain(self))));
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

    /// Reads up to a line at whose end no value is open, and queues the records found.
    fn read_on(&mut self, mut lines: Lines) -> Result<()> {
        let first_line = lines.number() + 1;
        let invalid = |cause: &dyn std::fmt::Display| {
            refuse(&format!("is not valid in the value that starts on line {first_line}: {cause}"))
        };
        let mut text = String::new();
        let mut nesting = Nesting::default();
        while let Some(line) = lines.next().transpose()? {
            nesting.follow(line.as_bytes());
            text += &line;
            if text.len() > self.limits.input_bytes {
                return Err(invalid(&self.limits.input_too_large()));
            }
            // No string goes on past its line, so the parser can name that mistake at once.
            if !nesting.is_open() || nesting.is_in_string() {
                break;
            }
        }
        if text.is_empty() {
            return if self.has_had_value { Ok(()) } else { Err(empty_stdin()) };
        }
        for value in Deserializer::from_str(&text).into_iter::<&RawValue>() {
            let value = Json::parse(value.map_err(|cause| invalid(&cause))?.get())?;
            let records = self.unwrapped(value)?;
            self.waiting.extend(if records.is_array() { records.items() } else { vec![records] });
            self.has_had_value = true;
        }
        self.lines = Some(lines);
        Ok(())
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
            let lines = self.lines.take()?;
            if let Err(error) = self.read_on(lines) {
                self.waiting.clear();
                return Some(Err(error));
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
