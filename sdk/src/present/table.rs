//! Draws a table: of a list of records, or as an author has filled it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Write};

use super::cell::{Cell, Detail, Kind, single_line};
use super::field_name;
use super::fit::{self, Chooser, Column, GAP, Slot, fraction_width};
use super::look::{Look, pad, width};
use super::place::Place;
use super::rows::Grid;
use crate::call::screen::{Style, Table};

pub(super) const NO_RESULTS: &str = "No results.";
/// The note on columns that were left out names this many.
const MOST_NAMED: usize = 8;

pub(super) fn of_records(
    out: &mut dyn Write,
    grid: &Grid<'_>,
    place: &Place<'_>,
) -> io::Result<()> {
    if grid.names.is_empty() {
        let margin = place.indent;
        return writeln!(out, "{:margin$}{} records without fields", "", grid.row_count());
    }
    let fits_terminal = place.look.width.is_some();
    let detail = if fits_terminal { Detail::Table } else { Detail::Exact };
    let times: Vec<_> =
        grid.names.iter().map(|it| fits_terminal && field_name::is_time(it)).collect();
    let columns = grid.names.iter().map(|name| Column::new(name, place.chooser_of(name)));
    let mut columns: Vec<_> = columns.collect();
    tell_headers_apart(&mut columns);
    let cell = |row, column| Cell::of(grid.cell(row, column), detail, times[column]);
    draw(out, place, columns, grid.row_count(), &cell)
}

/// Columns that would share a header, as `owner.id` and `owner_id` would, show their exact names.
fn tell_headers_apart(columns: &mut [Column<'_>]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for column in columns.iter() {
        *uses.entry(column.header.clone()).or_default() += 1;
    }
    for column in columns {
        if uses.get(&column.header) > Some(&1) {
            column.header = single_line(column.name).into_owned();
        }
    }
}

pub(super) fn of_author(out: &mut dyn Write, table: &Table, look: Look) -> io::Result<()> {
    if table.rows.is_empty() {
        return writeln!(out, "{NO_RESULTS}");
    }
    // A cell beyond the last header gets a column without one.
    let count = table.rows.iter().map(|row| row.0.len()).fold(table.headers.len(), usize::max);
    let name = |index| table.headers.get(index).map_or("", String::as_str);
    let columns = (0..count).map(|index| {
        let mut column = Column::new(name(index), Chooser::Author);
        column.header = single_line(column.name).to_uppercase();
        column
    });
    let cell = |row: usize, column: usize| {
        let Some(entry) = table.rows[row].0.get(column) else { return Cell::new("", Kind::Text) };
        let kind = if entry.is_number { Kind::Number } else { Kind::Text };
        Cell { text: single_line(&entry.span.text), kind, style: entry.span.style }
    };
    draw(out, &Place::apart(look), columns.collect(), table.rows.len(), &cell)
}

/// Asks for each cell twice, to measure and to print it, so that no copy of the table is held.
fn draw<'a>(
    out: &mut dyn Write,
    place: &Place<'_>,
    mut columns: Vec<Column<'_>>,
    row_count: usize,
    cell: &dyn Fn(usize, usize) -> Cell<'a>,
) -> io::Result<()> {
    for row in 0..row_count {
        for (index, column) in columns.iter_mut().enumerate() {
            column.measure(&cell(row, index));
        }
    }
    let slots = match place.look.width {
        Some(room) => fit::within(&columns, room.saturating_sub(place.indent).max(1)),
        None => fit::all(&columns),
    };
    let are_numeric: Vec<_> = columns.iter().map(Column::is_numeric).collect();

    let mut line = Line { place, text: String::new(), padding: place.indent };
    for slot in &slots {
        let inset = are_numeric[slot.index].then_some(0);
        line.push(
            &Cell::new(&columns[slot.index].header, Kind::Text),
            Some(Style::Bold),
            slot.width,
            inset,
        );
    }
    line.end(out)?;
    for row in 0..row_count {
        for slot in &slots {
            let cell = cell(row, slot.index);
            let inset = are_numeric[slot.index]
                .then(|| columns[slot.index].fraction.saturating_sub(fraction_width(&cell.text)));
            line.push(&cell, style(&cell, slot), slot.width, inset);
        }
        line.end(out)?;
    }
    out.write_all(note(&columns, &slots, place).as_bytes())
}

fn style(cell: &Cell<'_>, slot: &Slot) -> Option<Style> {
    let usual = if slot.is_identifier {
        Some(Style::Accent)
    } else {
        (cell.kind == Kind::Time).then_some(Style::Dim)
    };
    cell.style.or(usual)
}

/// Says which columns were left out, if any, and how to see them.
fn note(columns: &[Column<'_>], slots: &[Slot], place: &Place<'_>) -> String {
    let mut note = String::new();
    if slots.len() == columns.len() {
        return note;
    }
    let is_left_out = |index: &usize| slots.iter().all(|slot| slot.index != *index);
    let left_out = (0..columns.len()).filter(is_left_out).map(|index| columns[index].name);
    let names: Vec<_> = left_out.take(MOST_NAMED).map(|name| place.path_of(name)).collect();
    let mut list = single_line(names.join(", ")).into_owned();
    let unnamed = columns.len() - slots.len() - names.len();
    if unnamed > 0 {
        list += &format!(" and {unnamed} more");
    }
    let advice = if place.can_be_picked() { "Use --pick or --json" } else { "Use --json" };
    pad(&mut note, place.indent);
    let text = format!("Not shown: {list}. {advice}.");
    place.look.hang(&mut note, place.indent, Some(Style::Dim), &text);
    note
}

struct Line<'a> {
    place: &'a Place<'a>,
    text: String,
    /// Written only before a later cell, so that no line ends in spaces.
    padding: usize,
}

impl Line<'_> {
    /// With an `inset`, the cell ends that far from the right of its `room`.
    fn push(&mut self, cell: &Cell<'_>, style: Option<Style>, room: usize, inset: Option<usize>) {
        let look = self.place.look;
        let mut shown = Cow::Borrowed(&*cell.text);
        let mut shown_width = width(&shown);
        if shown_width > room && look.width.is_some() {
            shown = cell.cut(room);
            shown_width = width(&shown);
        }
        let spare = room.saturating_sub(shown_width);
        let before = inset.map_or(0, |inset| spare.saturating_sub(inset));
        self.padding += before;
        if !shown.is_empty() {
            pad(&mut self.text, std::mem::take(&mut self.padding));
            look.paint(&mut self.text, style, &shown);
        }
        self.padding += spare - before + GAP;
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.text.push('\n');
        out.write_all(self.text.as_bytes())?;
        self.text.clear();
        self.padding = self.place.indent;
        Ok(())
    }
}
