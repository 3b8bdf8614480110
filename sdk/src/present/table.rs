//! A list of records as a table that fits the terminal.

use std::borrow::Cow;

use console::{measure_text_width, truncate_str};

use super::rows::Columns;
use super::text::{cell, style};
use crate::base::json::Pick;
use crate::base::{Json, Result};
use crate::host::Host;

const GAP: usize = 2;
/// If the columns do not fit at this width, the last ones are dropped.
const MIN_COLUMN_WIDTH: usize = 12;
/// Off a terminal no cell is cut. This limits how far one long cell widens its whole column.
const MAX_PADDED_WIDTH: usize = 60;

pub(super) fn render(host: &Host, records: &Json, pick: Option<&Pick>) -> Result<String> {
    let columns = Columns::of(records, pick)?;
    let header: Vec<Cow<'_, str>> =
        columns.names.iter().map(|name| cell(name).to_uppercase().into()).collect();
    if header.is_empty() {
        return Ok(format!("{} records without fields\n", records.count().unwrap_or(0)));
    }
    let mut cells = Vec::new();
    let mut row = Vec::new();
    records.each_item(|record| {
        columns.fill(record, &mut row);
        cells.extend(row.iter().map(|json| cell(json)));
    });
    let mut widths = vec![0; header.len()];
    for row in [header.as_slice()].into_iter().chain(cells.chunks(header.len())) {
        for (widest, cell) in widths.iter_mut().zip(row) {
            *widest = width(cell).max(*widest);
        }
    }
    match host.terminal.width {
        Some(room) => fit(&mut widths, room),
        None => limit(&mut widths, MAX_PADDED_WIDTH),
    }

    let truncates = host.terminal.width.is_some();
    let plain = style(host, host.terminal.stdout);
    let mut heading = String::new();
    push_row(&mut heading, &header, &widths, truncates);
    let mut text = format!("{}\n", plain.clone().bold().apply_to(heading));
    for row in cells.chunks(header.len()) {
        push_row(&mut text, row, &widths, truncates);
        text.push('\n');
    }
    if widths.len() < header.len() {
        let note = format!("{} more columns; see --pick or --json", header.len() - widths.len());
        text.push_str(&format!("{}\n", plain.dim().apply_to(note)));
    }
    Ok(text)
}

/// Drops the last columns and narrows the widest until the row fits.
fn fit(widths: &mut Vec<usize>, room: usize) {
    let total = |widths: &[usize], cap: usize| {
        widths.iter().map(|it| cap.min(*it) + GAP).sum::<usize>() - GAP
    };
    while widths.len() > 1 && total(widths, MIN_COLUMN_WIDTH) > room {
        widths.pop();
    }
    let cap = (1..=room).rev().find(|cap| total(widths, *cap) <= room).unwrap_or(1);
    limit(widths, cap);
}

fn limit(widths: &mut [usize], cap: usize) {
    for width in widths {
        *width = cap.min(*width);
    }
}

fn push_row(text: &mut String, row: &[Cow<'_, str>], widths: &[usize], truncates: bool) {
    // Padding is written only before a later cell, so that no line ends in spaces.
    let mut padding = 0;
    for (cell, &room) in row.iter().zip(widths) {
        let shown = if truncates && width(cell) > room {
            truncate_str(cell, room, "…")
        } else {
            Cow::Borrowed(&**cell)
        };
        if !shown.is_empty() {
            text.extend(std::iter::repeat_n(' ', std::mem::take(&mut padding)));
            text.push_str(&shown);
        }
        padding += room.saturating_sub(width(&shown)) + GAP;
    }
}

fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { measure_text_width(text) }
}
