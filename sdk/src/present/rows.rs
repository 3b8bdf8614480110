//! Lays records out as rows and columns, for tables and csv.

use std::collections::HashMap;

use crate::base::json::{Pick, each_member, unquote};
use crate::base::{Error, Json, Result};

/// Deeper objects stay JSON, in one cell.
const MAX_DEPTH: usize = 4;
/// Records that each have their own keys would make the output grow with their square.
const MAX_COLUMNS: usize = 2000;
/// So would mostly empty rows. Past this many cells, there may be one for each byte of the data.
const FREE_CELLS: usize = 1 << 20;
/// Each cell of an object repeats the object's name, so one with a longer name stays whole.
const LONGEST_PREFIX: usize = 200;

/// Calls `visit` with the dotted name and the JSON text of each cell of `record`.
pub(super) fn each_cell<'a>(record: &'a str, visit: &mut impl FnMut(&str, &'a str)) {
    fn descend<'a>(
        name: &mut String,
        value: &'a str,
        depth: usize,
        visit: &mut impl FnMut(&str, &'a str),
    ) {
        let stays_whole =
            depth == MAX_DEPTH || name.len() > LONGEST_PREFIX || (value == "{}" && depth > 0);
        if !value.starts_with('{') || stays_whole {
            return visit(if depth == 0 { "value" } else { name }, value);
        }
        let outer = name.len();
        let _valid = each_member(value, |key, value| {
            if depth > 0 {
                name.push('.');
            }
            name.push_str(&unquote(key.unwrap_or_default()));
            descend(name, value, depth + 1, visit);
            name.truncate(outer);
        });
    }
    descend(&mut String::new(), record, 0, visit);
}

#[derive(Debug, Default)]
pub(super) struct Columns {
    pub(super) names: Vec<String>,
    /// A name that two cells of one record have, as in `{"a.b":1,"a":{"b":2}}`.
    pub(super) clash: Option<String>,
    places: HashMap<String, usize>,
}

impl Columns {
    /// Every cell that any record has: in the order of `pick`, or else as first met.
    pub(super) fn of(records: &Json, pick: Option<&Pick>) -> Result<Self> {
        let mut all = Self::default();
        // For each column, the number of the last record that had a value in it.
        let (mut filled_by, mut number) = (Vec::new(), 0_usize);
        records.each_item(|record| {
            number += 1;
            let mut guess = 0;
            each_cell(record, &mut |name, value| {
                guess = match all.place(name, guess) {
                    Some(place) => place,
                    None if all.names.len() > MAX_COLUMNS => return,
                    None => all.push(name),
                };
                filled_by.resize(all.names.len(), None);
                if value != "null" && filled_by[guess].replace(number) == Some(number) {
                    all.clash = Some(name.to_owned());
                }
                guess += 1;
            });
        });
        let refuse = |message: String| {
            Error::invalid(message).hint("Choose some with --pick, or pass --json")
        };
        if all.names.len() > MAX_COLUMNS {
            return Err(refuse(format!(
                "The records have more than the limit of {MAX_COLUMNS} columns"
            )));
        }
        if number.saturating_mul(all.names.len()) > FREE_CELLS.max(records.as_str().len()) {
            let columns = all.names.len();
            return Err(refuse(format!(
                "{number} rows of {columns} columns would be almost all empty"
            )));
        }
        let is_under =
            |name: &str, path: &str| name.strip_prefix(path).is_some_and(|it| it.starts_with('.'));
        // A `null` where other records have an object needs no column of its own.
        let kept = all.names.iter().zip(filled_by);
        let kept = kept.filter(|(name, filled_by)| {
            filled_by.is_some() || !all.names.iter().any(|it| is_under(it, name))
        });
        let kept: Vec<&str> = kept.map(|(name, _)| name.as_str()).collect();

        let mut columns = Self { clash: all.clash, ..Self::default() };
        for path in pick.iter().flat_map(|pick| pick.paths()) {
            let matching: Vec<_> = kept
                .iter()
                .filter(|it| **it == path || is_under(it, path) || is_under(path, it))
                .collect();
            if matching.is_empty() {
                columns.push(path);
            }
            for name in matching {
                columns.push(name);
            }
        }
        for name in kept {
            columns.push(name);
        }
        Ok(columns)
    }

    /// Puts the JSON text of each cell of `record` in its place in `row`. Returns the name of a
    /// cell that has none.
    pub(super) fn fill<'a>(&self, record: &'a str, row: &mut Vec<&'a str>) -> Option<String> {
        row.clear();
        row.resize(self.names.len(), "null");
        let (mut guess, mut stray) = (0, None);
        each_cell(record, &mut |name, value| match self.place(name, guess) {
            _ if value == "null" => guess += 1,
            Some(place) if row[place] == "null" => (row[place], guess) = (value, place + 1),
            _ => stray = Some(name.to_owned()),
        });
        stray
    }

    /// Records mostly repeat one order, so `guess` usually saves the hashing.
    fn place(&self, name: &str, guess: usize) -> Option<usize> {
        if self.names.get(guess).is_some_and(|it| it == name) {
            Some(guess)
        } else {
            self.places.get(name).copied()
        }
    }

    fn push(&mut self, name: &str) -> usize {
        *self.places.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }
}
