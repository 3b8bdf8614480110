//! csv in which text stays text.

use std::borrow::Cow;
use std::io::{self, Write};

use super::rows::Columns;
use super::{Stop, harmless};
use crate::base::json::{Pick, unquote};
use crate::base::{Error, Json};

/// Writes `records`, after the header unless `columns` shows that it is out already.
pub(super) fn write(
    out: &mut impl Write,
    records: &Json,
    columns: &mut Option<Columns>,
    pick: Option<&Pick>,
    is_terminal: bool,
) -> Result<(), Stop> {
    let mut writer = csv::Writer::from_writer(out);
    let mut write_row = |cells: &mut dyn Iterator<Item = Cow<'_, str>>| {
        for cell in cells {
            let cell = inert(cell);
            writer.write_field(&*if is_terminal {
                harmless(&cell)
            } else {
                Cow::Borrowed(&*cell)
            })?;
        }
        writer.write_record(None::<&[u8]>)
    };
    let is_first = columns.is_none();
    let columns = match columns {
        Some(columns) => columns,
        None => columns.insert(Columns::of(records, pick)?),
    };
    if let Some(name) = &columns.clash {
        return Err(no_column(name));
    }
    let mut result = Ok(());
    if is_first && !columns.names.is_empty() {
        result = write_row(&mut columns.names.iter().map(Cow::from)).map_err(stop);
    }
    let mut row = Vec::new();
    records.each_item(|record| {
        if result.is_ok() {
            result = match columns.fill(record, &mut row) {
                Some(stray) => Err(no_column(&stray)),
                None if row.is_empty() => Ok(()),
                None => write_row(&mut row.iter().map(|cell| text(cell))).map_err(stop),
            };
        }
    });
    result.and(writer.flush().map_err(Stop::from))
}

fn text(json: &str) -> Cow<'_, str> {
    if json == "null" { Cow::Borrowed("") } else { unquote(json) }
}

/// Puts `'` before what a spreadsheet would run. A signed number is not that.
fn inert(cell: Cow<'_, str>) -> Cow<'_, str> {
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

fn stop(error: csv::Error) -> Stop {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause.into(),
        other => io::Error::other(format!("{other:?}")).into(),
    }
}
