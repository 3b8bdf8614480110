//! An object as a key and a value a line, with what is nested in it indented below its key.

use std::io::{self, Write};

use super::cell::{Cell, Detail, Kind, single_line};
use super::fit::GAP;
use super::look::{pad, width};
use super::place::Place;
use super::rows::Grid;
use super::{field_name, table};
use crate::base::Json;
use crate::base::text::harmless;
use crate::call::screen::Style;

const STEP: usize = 2;
/// What is nested deeper stays JSON.
const MAX_INDENT: usize = 6 * STEP;
/// A longer key does not push the other values to the right.
const MAX_KEY_WIDTH: usize = 40;

pub(super) fn write(
    out: &mut dyn Write,
    mut fields: Vec<(String, Json)>,
    place: &Place<'_>,
) -> io::Result<()> {
    fields.sort_by_key(|(key, _)| place.position_of(key));
    let widths = fields.iter().map(|(key, _)| width(&single_line(key)));
    let key_width = widths.filter(|it| *it <= MAX_KEY_WIDTH).max().unwrap_or(0);
    for (key, value) in &fields {
        let name = single_line(key);
        let mut line = String::new();
        pad(&mut line, place.indent);
        place.look.paint(&mut line, Style::Bold, &name);

        let is_nested = value.as_str().starts_with("{\"") || value.as_str().starts_with("[{");
        if is_nested && place.indent < MAX_INDENT {
            let inside = place.inside(key, STEP);
            if value.is_object() {
                writeln!(out, "{line}")?;
                write(out, value.fields(), &inside)?;
                continue;
            }
            if let Some(grid) = Grid::of(value, &inside.chosen) {
                writeln!(out, "{line}")?;
                table::of_records(out, &grid, &inside)?;
                continue;
            }
        }
        let (text, style) = shown(key, value, place);
        let column = key_width.max(width(&name)) + GAP;
        if !text.is_empty() {
            pad(&mut line, column - width(&name));
        }
        place.look.hang(&mut line, place.indent + column, style, &text);
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

/// The text that stands beside `key`. It may have several lines.
fn shown(key: &str, value: &Json, place: &Place<'_>) -> (String, Option<Style>) {
    let json = value.as_str();
    let detail = if place.look.width.is_some() { Detail::Record } else { Detail::Exact };
    let cell = Cell::of(json, detail, field_name::is_time(key));
    match json.as_bytes() {
        b"null" => ("-".to_owned(), Some(Style::Dim)),
        b"[]" | b"{}" => ("(none)".to_owned(), Some(Style::Dim)),
        [b'"', ..] if cell.kind == Kind::Text => (harmless(&value.plain()).trim_end().into(), None),
        // Commas would not keep phrases apart.
        [b'[', b'"', ..] if json.contains(' ') => (lines(value), None),
        _ => (cell.text.into_owned(), None),
    }
}

/// Each item of `list` on a line of its own.
pub(super) fn lines(list: &Json) -> String {
    let mut text = String::new();
    list.each_item(|item| text.extend([&*Cell::of(item, Detail::Exact, false).text, "\n"]));
    text.pop();
    text
}
