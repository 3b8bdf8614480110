//! Results for people: chooses the view that suits the data.

use std::io::Write;

use super::cell::{Cell, Detail, single_line};
use super::fit::Chooser;
use super::formatted::Formatted;
use super::look::Look;
use super::place::Place;
use super::rows::{Grid, each_cell};
use super::table::NO_RESULTS;
use super::writer::Stop;
use super::{View, field_name, record, table};
use crate::base::json::Pick;
use crate::base::text::harmless;
use crate::base::{Json, Result};
use crate::call::Context;
use crate::call::reply::Meta;
use crate::call::screen::Style;
use crate::host::Host;
use crate::manifest::Effect;

/// Keys that say no more than "here is the list".
const LIST_KEYS: &[&str] = &[
    "data",
    "documents",
    "entries",
    "hits",
    "items",
    "list",
    "matches",
    "nodes",
    "objects",
    "records",
    "results",
    "rows",
    "value",
    "values",
];

/// A style that shows only where colour is welcome.
pub(super) fn style(host: &Host, is_terminal: bool) -> console::Style {
    console::Style::new().force_styling(is_terminal && host.allows_colour())
}

/// Writes results as text.
pub(super) struct Text<'a> {
    pub(super) cx: &'a Context,
    pub(super) view: &'a View,
    pub(super) meta: &'a Meta,
}

impl Text<'_> {
    pub(super) fn whole(&self, out: &mut dyn Write, data: &Json) -> Result<(), Stop> {
        if let Some(formatted) = self.formatted(data)? {
            return formatted.write(out);
        }
        let look = self.look();
        match self.columns(data) {
            // A read has done nothing.
            None if data.as_str() == "{}" && self.cx.effect() == Effect::Read => {
                writeln!(out, "{NO_RESULTS}")?;
            }
            Some((columns, data)) => {
                by_shape(out, &data, &Place::of_data(look, Some(&columns), Chooser::Author))?;
            }
            None => {
                let pick = self.view.pick.as_ref();
                by_shape(out, data, &Place::of_data(look, pick, Chooser::Caller))?;
            }
        }
        self.write_meta(out, data)
    }

    /// One record of a stream, on one line.
    pub(super) fn record(&self, out: &mut dyn Write, data: &Json) -> Result<(), Stop> {
        if let Some(formatted) = self.formatted(data)? {
            return formatted.write(out);
        }
        let data = self.columns(data).map_or_else(|| data.clone(), |(_, data)| data);
        let look = self.look();
        let mut line = String::new();
        each_cell(data.as_str(), &mut |name, value| {
            if !line.is_empty() {
                line.push_str("  ");
            }
            if data.is_object() {
                look.paint(&mut line, Style::Dim, &format!("{}=", single_line(name)));
            }
            line.push_str(&Cell::of(value, Detail::Exact, false).text);
        });
        Ok(writeln!(out, "{line}")?)
    }

    /// A preview is there to be checked, so nothing in it is cut or rounded.
    fn look(&self) -> Look {
        let look = Look::of_stdout(self.cx.host());
        if self.is_preview() { Look { width: None, ..look } } else { look }
    }

    fn is_preview(&self) -> bool {
        self.cx.is_dry_run() || self.cx.options().describes_input()
    }

    /// Whether the data is what the author expects: not picked from, and no account of a file.
    fn is_unshaped(&self) -> bool {
        self.view.pick.is_none() && self.cx.options().output_file.is_none() && !self.is_preview()
    }

    fn formatted(&self, data: &Json) -> Result<Option<Formatted>> {
        if !self.is_unshaped() || data.is_null() {
            return Ok(None);
        }
        let definition = &self.cx.loaded().definition;
        let format = |formatter| Formatted::new(formatter, data, self.meta, self.look());
        if self.cx.options().gives_usual_data() {
            definition.formatter.as_ref().map(format).transpose()
        } else {
            // A server may answer at once and start no task, and the data then has another type.
            Ok(definition.task_formatter.as_ref().and_then(|it| format(it).ok()))
        }
    }

    /// The command's `columns`, and `data` with only those. A server that has none of them may
    /// cost the author's choice, but not the data.
    fn columns(&self, data: &Json) -> Option<(Pick, Json)> {
        let names = &self.cx.command().columns;
        if names.is_empty() || !self.is_unshaped() || !self.cx.options().gives_usual_data() {
            return None;
        }
        let columns = Pick::parse(&names.join(",")).ok()?;
        let picked = columns.apply(data).ok()?;
        (columns.unmatched().len() < names.len()).then_some((columns, picked))
    }

    /// Adds what the result says beside its data.
    fn write_meta(&self, out: &mut dyn Write, data: &Json) -> Result<(), Stop> {
        let look = self.look();
        let total = self.meta.get::<u64>("total");
        if let (Some(count), Some(total), Some(_)) = (data.count(), total, look.width)
            && total > count as u64
        {
            let mut note = String::new();
            look.paint(&mut note, Style::Dim, &format!("Showing {count} of {total}."));
            writeln!(out, "{note}")?;
        }
        if self.view.pick.is_some() {
            return Ok(());
        }
        let mut fields = Vec::new();
        for (key, value) in self.meta.iter() {
            if is_worth_showing(key, data) && !value.is_null() {
                fields.push((key.to_owned(), value.clone()));
            }
        }
        Ok(write_after_gap(out, fields, &Place::apart(look))?)
    }
}

/// Whether a key of `meta` is shown below `data`.
fn is_worth_showing(key: &str, data: &Json) -> bool {
    match key {
        // A notice reports these, or only a program needs them.
        "next" | "rollback" | "complete" | "beside" => false,
        // A list has a note that gives it.
        "total" => !data.is_array(),
        // Where there is no data, the address is all that says what was made.
        "location" => data.is_null(),
        _ => true,
    }
}

/// Writes `data` as a table, a record or plain lines.
pub(super) fn by_shape(out: &mut dyn Write, data: &Json, place: &Place<'_>) -> Result<(), Stop> {
    match data.as_str().as_bytes() {
        b"null" | b"{}" => writeln!(out, "Done.")?,
        b"[]" => writeln!(out, "{NO_RESULTS}")?,
        [b'[', b'{', ..] => match Grid::of(data, &place.chosen) {
            Some(grid) => table::of_records(out, &grid, place)?,
            None => writeln!(out, "{}", record::lines(data))?,
        },
        [b'[', ..] => writeln!(out, "{}", record::lines(data))?,
        [b'{', ..] => object(out, data.fields(), place)?,
        _ => writeln!(out, "{}", harmless(&data.plain()).trim_end())?,
    }
    Ok(())
}

/// An object that is mostly one list, such as a search result, shows that list and then the rest.
fn object(
    out: &mut dyn Write,
    mut fields: Vec<(String, Json)>,
    place: &Place<'_>,
) -> std::io::Result<()> {
    let Some(index) = main_list(&fields) else { return record::write(out, fields, place) };
    let (key, list) = fields[index].clone();
    let inside = place.inside(&key, 0);
    match Grid::of(&list, &inside.chosen) {
        Some(grid) if grid.row_count() == 0 => writeln!(out, "{NO_RESULTS}")?,
        Some(grid) => table::of_records(out, &grid, &inside)?,
        None => return record::write(out, fields, place),
    }
    fields.remove(index);
    write_after_gap(out, fields, place)
}

/// An object with an ID or a name is a thing of its own, as an order with its `items` is.
fn main_list(fields: &[(String, Json)]) -> Option<usize> {
    let is_thing = |key: &str| field_name::is_own_id(key) || field_name::is_one_of(key, &["name"]);
    if fields.iter().any(|(key, _)| is_thing(key)) {
        return None;
    }
    let starting_with = |start: &str| {
        fields.iter().position(|(key, value)| {
            value.as_str().starts_with(start) && field_name::is_one_of(key, LIST_KEYS)
        })
    };
    // An empty list reads "No results.", so it must not stand for one that has records.
    starting_with("[{").or_else(|| starting_with("[]"))
}

fn write_after_gap(
    out: &mut dyn Write,
    fields: Vec<(String, Json)>,
    place: &Place<'_>,
) -> std::io::Result<()> {
    if !fields.is_empty() {
        writeln!(out)?;
    }
    record::write(out, fields, place)
}
