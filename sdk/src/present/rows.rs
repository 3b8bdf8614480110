//! Lays records out as rows and columns, for tables and csv.
//!
//! A record is flattened into cells with dotted names: `{"id":1,"to":{"city":"Oslo"}}` has the
//! cells `id` and `to.city`. For csv, [`Columns::of`] reads all records once to choose the columns,
//! and [`Columns::fill`] then makes a row of each. A table needs all its rows before it can print
//! one, so a [`Grid`] keeps them from that first pass. Cells are slices of the JSON text, never copies.

use std::collections::HashMap;

use crate::base::json::{Pick, each_member, unquote};
use crate::base::{Error, Json, Result};

/// An object that is nested deeper stays JSON, in one cell.
const MAX_DEPTH: usize = 4;
/// So does an object with a longer name, which each of its columns would repeat.
const MAX_PREFIX_BYTES: usize = 200;
/// If each record has keys of its own, the output grows with the square of their number.
const MAX_COLUMNS: usize = 2000;
/// A table may always have this many cells, and beyond that one for each byte of its data.
const CELLS_ALWAYS_ALLOWED: usize = 1 << 20;

/// The JSON text of a cell without a value.
const NULL: &str = "null";

/// Calls `visit` with the dotted name and the JSON text of each cell of `record`. A record that is
/// no object has one cell, named `value`.
pub(super) fn each_cell<'a>(record: &'a str, visit: &mut impl FnMut(&str, &'a str)) {
    if record.starts_with('{') {
        flatten(record, &mut String::new(), 1, visit);
    } else {
        visit("value", record);
    }
}

/// Visits the cells of `object`, which is called `name` and whose members are at `depth`. To save
/// allocations, each member's name is appended to `name` and removed again.
fn flatten<'a>(
    object: &'a str,
    name: &mut String,
    depth: usize,
    visit: &mut impl FnMut(&str, &'a str),
) {
    let prefix_length = name.len();
    let _already_validated = each_member(object, |key, value| {
        if depth > 1 {
            name.push('.');
        }
        name.push_str(&unquote(key.unwrap_or_default()));
        let has_members = value.starts_with('{') && value != "{}";
        if has_members && depth < MAX_DEPTH && name.len() <= MAX_PREFIX_BYTES {
            flatten(value, name, depth + 1, visit);
        } else {
            visit(name, value);
        }
        name.truncate(prefix_length);
    });
}

/// The columns of a table, in order.
#[derive(Debug, Default)]
pub(super) struct Columns {
    pub(super) names: Vec<String>,
    /// A name that two cells of one record share, as in `{"a.b":1,"a":{"b":2}}`.
    pub(super) ambiguous_name: Option<String>,
    index_by_name: HashMap<String, usize>,
}

impl Columns {
    /// A column for every cell that any record has: in the order of `pick`, or else as first met.
    pub(super) fn of(records: &Json, pick: Option<&Pick>) -> Result<Self> {
        let mut survey = Survey::default();
        records.each_item(|record| survey.add_record(record, |_, _| {}));
        survey.check_size(records)?;
        Ok(survey.columns_in_order(pick.into_iter().flat_map(Pick::paths)))
    }

    /// Replaces `row` with the JSON text of each cell of `record`, in the order of the columns.
    /// Returns the name of a cell that was left out, because it has no column or its column is taken.
    pub(super) fn fill<'a>(&self, record: &'a str, row: &mut Vec<&'a str>) -> Option<String> {
        row.clear();
        row.resize(self.names.len(), NULL);
        let mut expected_index = 0;
        let mut left_out = None;
        each_cell(record, &mut |name, value| {
            if value == NULL {
                expected_index += 1;
            } else if let Some(index) = self.index_of(name, expected_index)
                && row[index] == NULL
            {
                row[index] = value;
                expected_index = index + 1;
            } else {
                left_out = Some(name.to_owned());
            }
        });
        left_out
    }

    /// Records mostly list their keys in one order, so trying `expected_index` first saves hashing.
    fn index_of(&self, name: &str, expected_index: usize) -> Option<usize> {
        if self.names.get(expected_index).is_some_and(|expected| expected == name) {
            Some(expected_index)
        } else {
            self.index_by_name.get(name).copied()
        }
    }

    /// Appends a column unless it is there already, and returns its index.
    fn add(&mut self, name: &str) -> usize {
        *self.index_by_name.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    /// Adds those of `names` that hold the picked `path` or a part of it. A path that no record has
    /// gets an empty column.
    fn add_picked(&mut self, path: &str, names: &[&str]) {
        let mut is_present = false;
        for &name in names {
            if name == path || is_nested_in(name, path) || is_nested_in(path, name) {
                self.add(name);
                is_present = true;
            }
        }
        if !is_present {
            self.add(path);
        }
    }
}

/// The JSON text of every cell of a list of records.
pub(super) struct Grid<'a> {
    pub(super) names: Vec<String>,
    /// For each column, its index within a row of `cells`, if any record has it.
    sources: Vec<Option<usize>>,
    /// Row after row, in the order in which the columns were met. A row ends at its last value.
    cells: Vec<&'a str>,
    /// Where each row starts in `cells`, and where the last one ends.
    bounds: Vec<usize>,
}

impl<'a> Grid<'a> {
    /// The columns for the `chosen` paths come first. `None` if the records make no table: it would
    /// be far larger than they are, or two values would share a cell.
    pub(super) fn of(records: &'a Json, chosen: &[&str]) -> Option<Self> {
        let mut survey = Survey::default();
        let mut cells = Vec::new();
        let mut bounds = vec![0];
        records.each_item(|record| {
            let start = cells.len();
            survey.add_record(record, |index, value| {
                // Beyond this, `check_size` is sure to fail.
                if start > most_cells(records) {
                    return;
                }
                if cells.len() <= start + index {
                    cells.resize(start + index + 1, NULL);
                }
                cells[start + index] = value;
            });
            bounds.push(cells.len());
        });
        if survey.check_size(records).is_err() || survey.columns.ambiguous_name.is_some() {
            return None;
        }
        let names = survey.columns_in_order(chosen.iter().copied()).names;
        let sources =
            names.iter().map(|it| survey.columns.index_by_name.get(it).copied()).collect();
        Some(Self { names, sources, cells, bounds })
    }

    pub(super) fn row_count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> &'a str {
        let row = &self.cells[self.bounds[row]..self.bounds[row + 1]];
        self.sources[column].and_then(|index| row.get(index).copied()).unwrap_or(NULL)
    }
}

fn most_cells(records: &Json) -> usize {
    CELLS_ALWAYS_ALLOWED.max(records.as_str().len())
}

/// What one pass over all records found.
#[derive(Default)]
struct Survey {
    /// The name of every cell, as first met. It stops growing just past [`MAX_COLUMNS`].
    columns: Columns,
    /// For each column, the index of the last record with a value other than `null` in it.
    last_filled_by: Vec<Option<usize>>,
    record_count: usize,
}

impl Survey {
    /// Calls `keep` with the column's index and the JSON text of each cell that has a value.
    fn add_record<'a>(&mut self, record: &'a str, mut keep: impl FnMut(usize, &'a str)) {
        let this_record = Some(self.record_count);
        let mut expected_index = 0;
        each_cell(record, &mut |name, value| {
            let known = self.columns.index_of(name, expected_index);
            let Some(index) = known.or_else(|| self.add_column(name)) else { return };
            if value != NULL {
                if self.last_filled_by[index] == this_record {
                    self.columns.ambiguous_name = Some(name.to_owned());
                } else {
                    keep(index, value);
                }
                self.last_filled_by[index] = this_record;
            }
            expected_index = index + 1;
        });
        self.record_count += 1;
    }

    /// The new column's index, or `None` if there are too many already.
    fn add_column(&mut self, name: &str) -> Option<usize> {
        if self.columns.names.len() > MAX_COLUMNS {
            return None;
        }
        self.last_filled_by.push(None);
        Some(self.columns.add(name))
    }

    /// Refuses a table that would be far larger than its data.
    fn check_size(&self, records: &Json) -> Result<()> {
        let rows = self.record_count;
        let columns = self.columns.names.len();
        let message = if columns > MAX_COLUMNS {
            format!("The records have more than the limit of {MAX_COLUMNS} columns")
        } else if rows.saturating_mul(columns) > most_cells(records) {
            format!("{rows} rows of {columns} columns would be almost all empty")
        } else {
            return Ok(());
        };
        Err(Error::invalid(message).hint("Choose some with --pick, or pass --json"))
    }

    fn columns_in_order<'p>(&self, picked: impl Iterator<Item = &'p str>) -> Columns {
        let names = self.needed_names();
        let mut columns = Columns::default();
        for path in picked {
            columns.add_picked(path, &names);
        }
        for name in names {
            columns.add(name);
        }
        columns.ambiguous_name.clone_from(&self.columns.ambiguous_name);
        columns
    }

    /// The names that need a column. If `to` is `null` in some records and an object in the rest,
    /// then `to.city` needs one and `to` does not.
    fn needed_names(&self) -> Vec<&str> {
        let names = &self.columns.names;
        let mut needed = Vec::new();
        for (name, last_filled_by) in names.iter().zip(&self.last_filled_by) {
            if last_filled_by.is_some() || !names.iter().any(|other| is_nested_in(other, name)) {
                needed.push(name.as_str());
            }
        }
        needed
    }
}

/// True for `to.city` in `to`, and false for `total` in `to`.
pub(super) fn is_nested_in(name: &str, parent: &str) -> bool {
    name.strip_prefix(parent).is_some_and(|rest| rest.starts_with('.'))
}
