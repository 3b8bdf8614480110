//! Writes records as csv, in which no cell can run as a spreadsheet formula.

use std::borrow::Cow;
use std::io::{self, Write};

use super::rows::Columns;
use super::writer::Stop;
use crate::base::json::{Pick, unquote};
use crate::base::text::harmless;
use crate::base::{Error, Json};

/// Writes one page of `records`. The first page sets `columns` and writes the header, and later
/// pages must fit those columns.
pub(super) fn write(
    out: &mut impl Write,
    records: &Json,
    columns: &mut Option<Columns>,
    pick: Option<&Pick>,
    is_terminal: bool,
) -> Result<(), Stop> {
    let mut writer = csv::Writer::from_writer(out);
    let is_first_page = columns.is_none();
    let columns = match columns {
        Some(columns) => columns,
        None => columns.insert(Columns::of(records, pick)?),
    };
    if let Some(name) = &columns.ambiguous_name {
        return Err(no_column(name));
    }
    if is_first_page && !columns.names.is_empty() {
        write_row(&mut writer, columns.names.iter().map(Cow::from), is_terminal)?;
    }

    let mut row = Vec::new();
    let mut result = Ok(());
    records.each_item(|record| {
        if result.is_err() {
            return;
        }
        if let Some(left_out) = columns.fill(record, &mut row) {
            result = Err(no_column(&left_out));
        } else if !row.is_empty() {
            result = write_row(&mut writer, row.iter().map(|json| cell_text(json)), is_terminal);
        }
    });
    // The rows before a failure are flushed too.
    result.and(writer.flush().map_err(Stop::from))
}

fn write_row<'a>(
    writer: &mut csv::Writer<impl Write>,
    cells: impl Iterator<Item = Cow<'a, str>>,
    is_terminal: bool,
) -> Result<(), Stop> {
    for cell in cells {
        let cell = escape_formula(cell);
        let shown = if is_terminal { harmless(&cell) } else { Cow::Borrowed(&*cell) };
        writer.write_field(&*shown).map_err(write_failure)?;
    }
    // An empty record ends the row that the fields began.
    writer.write_record(None::<&[u8]>).map_err(write_failure)
}

fn cell_text(json: &str) -> Cow<'_, str> {
    if json == "null" { Cow::Borrowed("") } else { unquote(json) }
}

/// Puts `'` before a cell that a spreadsheet would run as a formula. A signed number is left alone.
fn escape_formula(cell: Cow<'_, str>) -> Cow<'_, str> {
    let start = cell.trim_start();
    let is_number =
        || start[1..].starts_with(|c: char| c.is_ascii_digit()) && start.parse::<f64>().is_ok();
    let is_formula = start.starts_with(['=', '@', '＝', '＠', '＋', '－'])
        || cell.starts_with(['\t', '\r'])
        || (start.starts_with(['+', '-']) && !is_number());
    if is_formula { format!("'{cell}").into() } else { cell }
}

fn no_column(name: &str) -> Stop {
    Error::invalid(format!("A record's `{name}` has no column of its own in the csv header"))
        .hint("Name the columns with --pick, or pass --output-format ndjson")
        .into()
}

fn write_failure(error: csv::Error) -> Stop {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause.into(),
        other => io::Error::other(format!("{other:?}")).into(),
    }
}
