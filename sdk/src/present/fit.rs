//! Chooses the columns that a terminal has room for, and their widths.
//!
//! Only prose is ever cut. A part of an ID, a URL, a number or a time is of no use, so a column of
//! those is shown whole or not at all.

use std::cmp::Reverse;

use super::cell::{Cell, Kind, single_line};
use super::field_name;
use super::look::width;

pub(super) const GAP: usize = 2;
/// Prose that would have less room than this is left out.
const NARROWEST_PROSE: usize = 16;
/// A column that is wider than this takes the room of several others.
const BULKY: usize = 30;
/// Off a terminal no cell is cut. This limits how far one long cell widens its whole column.
const MAX_PADDED_WIDTH: usize = 72;

/// Who named a column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chooser {
    Nobody,
    Author,
    /// With `--pick`, which is the way to see what was left out, and so leaves out nothing.
    Caller,
}

/// What a column's cells have in common.
pub(super) struct Column<'a> {
    pub(super) name: &'a str,
    pub(super) header: String,
    chooser: Chooser,
    widest: usize,
    /// Of its numbers, the widest parts before the decimal point, and from it on.
    whole_part: usize,
    pub(super) fraction: usize,
    /// How many cells are not empty.
    filled: usize,
    numbers: usize,
    has_time: bool,
    has_prose: bool,
    /// The room that keeps whole the words that stand alone among its prose, or start a list.
    token_room: usize,
    first_text: String,
    varies: bool,
}

/// A column that is shown.
pub(super) struct Slot {
    pub(super) index: usize,
    pub(super) width: usize,
    pub(super) is_identifier: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usefulness {
    Empty,
    /// Shown only if nothing is cut for it.
    Low,
    /// Long prose, of which only the start would show.
    Excerpt,
    Ordinary,
    /// The first time, by which people place a record.
    Date,
    High,
    /// Shown even if the line runs over.
    Essential,
}

impl<'a> Column<'a> {
    pub(super) fn new(name: &'a str, chooser: Chooser) -> Self {
        Self {
            name,
            header: field_name::header(&single_line(name)),
            chooser,
            widest: 0,
            whole_part: 0,
            fraction: 0,
            filled: 0,
            numbers: 0,
            has_time: false,
            has_prose: false,
            token_room: 0,
            first_text: String::new(),
            varies: false,
        }
    }

    pub(super) fn measure(&mut self, cell: &Cell<'_>) {
        let text = &*cell.text;
        if text.is_empty() {
            self.varies = true;
            return;
        }
        let cell_width = width(text);
        self.widest = self.widest.max(cell_width);
        match cell.kind {
            Kind::Number => {
                let fraction = fraction_width(text);
                self.numbers += 1;
                self.whole_part = self.whole_part.max(cell_width.saturating_sub(fraction));
                self.fraction = self.fraction.max(fraction);
            }
            Kind::Text if is_token(text) => self.token_room = self.token_room.max(cell_width),
            Kind::Text => self.has_prose = true,
            Kind::List => {
                let first = text.split(", ").next().filter(|it| is_token(it)).unwrap_or_default();
                self.token_room = self.token_room.max(first.len() + width(", …"));
                self.has_prose = true;
            }
            Kind::Time => self.has_time = true,
        }
        if self.filled == 0 {
            text.clone_into(&mut self.first_text);
        }
        self.varies = self.varies || self.first_text != text;
        self.filled += 1;
    }

    /// Whether it holds amounts, which line up at the right.
    pub(super) fn is_numeric(&self) -> bool {
        self.filled > 0 && self.numbers == self.filled && !field_name::is_id(self.name)
    }

    fn full_width(&self) -> usize {
        self.widest.max(self.whole_part + self.fraction).max(width(&self.header))
    }

    fn can_be_cut(&self) -> bool {
        self.has_prose && !field_name::is_id(self.name)
    }

    fn least_width(&self, room: usize) -> usize {
        if !self.can_be_cut() {
            return self.full_width();
        }
        let share = if field_name::is_headline(self.name) { room / 3 } else { 0 };
        // One long URL among the prose is not to cost the whole column.
        let tokens = if self.token_room <= room / 2 { self.token_room } else { 0 };
        let readable = share.max(tokens).max(NARROWEST_PROSE).max(width(&self.header));
        self.full_width().min(readable).min(room)
    }

    fn usefulness(&self, is_first_time: bool) -> Usefulness {
        let is_bulky = !self.can_be_cut() && self.widest > BULKY;
        let is_long_id = is_bulky && field_name::is_id(self.name);
        let is_headline = field_name::is_headline(self.name) && !is_long_id;
        let is_constant = self.filled > 2 && !self.varies;
        let is_detail = self.name.split_once('.').is_some_and(|(_, inner)| {
            !field_name::is_headline(inner) || field_name::is_own_id(inner)
        });
        if self.chooser == Chooser::Caller {
            Usefulness::Essential
        } else if self.filled == 0 {
            Usefulness::Empty
        } else if self.chooser == Chooser::Author || is_headline {
            Usefulness::High
        } else if is_bulky || is_constant || is_detail || self.first_text.contains("://") {
            Usefulness::Low
        } else if self.widest > BULKY {
            Usefulness::Excerpt
        } else if is_first_time {
            Usefulness::Date
        } else {
            Usefulness::Ordinary
        }
    }
}

/// Whether `text` is one word, as an ID is. Some scripts have no spaces, so it must be ASCII.
fn is_token(text: &str) -> bool {
    text.is_ascii() && !text.contains(' ')
}

/// The width of a number's decimal point and the digits after it.
pub(super) fn fraction_width(number: &str) -> usize {
    let digits = number.bytes().rev().take_while(u8::is_ascii_digit).count();
    if number[..number.len() - digits].ends_with('.') { digits + 1 } else { 0 }
}

/// Every column, for output that is not cut.
pub(super) fn all(columns: &[Column<'_>]) -> Vec<Slot> {
    let slot = |(index, column): (usize, &Column<'_>)| Slot {
        index,
        width: column.full_width().min(MAX_PADDED_WIDTH),
        is_identifier: false,
    };
    columns.iter().enumerate().map(slot).collect()
}

/// The most useful columns that fit in `room`, in their own order.
pub(super) fn within(columns: &[Column<'_>], room: usize) -> Vec<Slot> {
    let identifier = identifier(columns, room);
    let first_time = columns.iter().position(|it| it.has_time && !it.name.contains('.'));
    let mut ranked = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let is_identifier = identifier == Some(index);
        let width = if is_identifier { column.full_width() } else { column.least_width(room) };
        let usefulness = if is_identifier {
            Usefulness::Essential
        } else {
            column.usefulness(first_time == Some(index))
        };
        ranked.push((usefulness, Slot { index, width, is_identifier }));
    }
    ranked.sort_by_key(|(usefulness, _)| Reverse(*usefulness));

    let everything_fits = line_width(columns.iter().map(Column::full_width)) <= room;
    let mut slots = Vec::new();
    // What the chosen columns take with their gaps, at their narrowest and uncut.
    let mut least = 0;
    let mut full = 0;
    for (usefulness, slot) in ranked {
        let full_width = columns[slot.index].full_width();
        let has_room = match usefulness {
            Usefulness::Essential => true,
            Usefulness::Low => full + full_width <= room,
            Usefulness::Empty => everything_fits,
            _ => least + slot.width <= room,
        };
        if has_room || slots.is_empty() {
            least += slot.width + GAP;
            full += full_width + GAP;
            slots.push(slot);
        }
    }
    slots.sort_by_key(|slot| slot.index);
    widen(&mut slots, columns, room);
    slots
}

/// Shares the room that is left among the columns that are cut, the narrowest first.
fn widen(slots: &mut [Slot], columns: &[Column<'_>], room: usize) {
    for _ in line_width(slots.iter().map(|slot| slot.width))..room {
        let cut = slots.iter_mut().filter(|slot| slot.width < columns[slot.index].full_width());
        let Some(narrowest) = cut.min_by_key(|slot| slot.width) else { return };
        narrowest.width += 1;
    }
}

fn line_width(widths: impl Iterator<Item = usize>) -> usize {
    widths.map(|width| width + GAP).sum::<usize>().saturating_sub(GAP)
}

/// The column by which the next command would name a row.
fn identifier(columns: &[Column<'_>], room: usize) -> Option<usize> {
    let find = |test: &dyn Fn(&Column<'_>) -> bool| {
        columns.iter().position(|it| it.filled > 0 && !it.name.contains('.') && test(it))
    };
    find(&|it| field_name::is_own_id(it.name))
        .or_else(|| find(&|it| field_name::is_id(it.name) && it.widest <= room))
        .or_else(|| find(&|it| it.name.eq_ignore_ascii_case("name") && it.widest <= room / 2))
}
