//! A result as the author's `text` or `render` function shows it.

use std::io::Write;

use serde_json::Value;

use super::look::Look;
use super::place::Place;
use super::writer::Stop;
use super::{table, text};
use crate::base::text::harmless;
use crate::base::{Json, Result};
use crate::call::command::Formatter;
use crate::call::reply::Meta;
use crate::call::screen::{Block, Screen};

/// What a formatter has made, ready to be written.
pub(super) enum Formatted {
    Text(String),
    Blocks(Vec<Block>, Look),
}

impl Formatted {
    /// Fails if `data` does not have the formatter's type.
    pub(super) fn new(formatter: &Formatter, data: &Json, meta: &Meta, look: Look) -> Result<Self> {
        match formatter {
            // Its text is printed as it is, so that it can add colour of its own.
            Formatter::Text(format) => format(disarm(data.decode()?)).map(Self::Text),
            Formatter::Render(render) => {
                let mut screen = Screen::new(look.width, look.has_colour, meta.clone());
                render(data, &mut screen)?;
                Ok(Self::Blocks(screen.blocks, look))
            }
        }
    }

    pub(super) fn write(self, out: &mut dyn Write) -> Result<(), Stop> {
        let (blocks, look) = match self {
            Self::Text(text) => return Ok(writeln!(out, "{}", text.trim_end_matches('\n'))?),
            Self::Blocks(blocks, look) => (blocks, look),
        };
        let mut pending = String::new();
        for block in blocks {
            match block {
                Block::Span(span) => look.paint(&mut pending, span.style, &harmless(&span.text)),
                Block::Table(table) => {
                    end_line(out, &mut pending)?;
                    table::of_author(out, &table, look)?;
                }
                Block::Data(data) => {
                    end_line(out, &mut pending)?;
                    let data = data?;
                    // As a whole result, these would read "Done."
                    if !matches!(data.as_str(), "null" | "{}") {
                        text::by_shape(out, &data, &Place::apart(look))?;
                    }
                }
            }
        }
        Ok(end_line(out, &mut pending)?)
    }
}

fn end_line(out: &mut dyn Write, pending: &mut String) -> std::io::Result<()> {
    if !pending.is_empty() && !pending.ends_with('\n') {
        pending.push('\n');
    }
    out.write_all(std::mem::take(pending).as_bytes())
}

/// `value` with the server's text made harmless.
fn disarm(value: Value) -> Value {
    match value {
        Value::String(text) => harmless(&text).into(),
        Value::Array(items) => items.into_iter().map(disarm).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, it)| (harmless(&key).into_owned(), disarm(it))).collect()
        }
        other => other,
    }
}
