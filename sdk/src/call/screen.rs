//! What an author's `render` function writes to. It only records; `present` lays the result out.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::reply::Meta;
use crate::base::{Json, Result};

/// Where a command's `render` function puts its result for people.
///
/// Control characters in whatever it is given are spelled out, so a server's text is safe here.
///
/// ```
/// use agent_cli_sdk::prelude::*;
/// use agent_cli_sdk::text::{Screen, Style, Table};
///
/// #[model]
/// struct Order { id: String, paid: bool, cents: u64 }
///
/// /// List orders.
/// #[command(get = "/orders", output = Vec<Order>, render = show)]
/// struct List;
///
/// fn show(orders: &[Order], screen: &mut Screen) {
///     let mut table = Table::new(["ID", "State", "Total"]);
///     for order in orders {
///         let state = if order.paid { Style::Success.on("paid") } else { "open".into() };
///         let total = format!("${}.{:02}", order.cents / 100, order.cents % 100);
///         table.row().cell(&order.id).cell(state).number(total);
///     }
///     screen.table(table);
///     if let Some(total) = screen.meta::<u64>("total") {
///         screen.line(Style::Dim.on(format!("{total} in all")));
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Screen {
    width: Option<usize>,
    has_colour: bool,
    meta: Meta,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Debug)]
pub(crate) enum Block {
    Span(Span),
    Table(Table),
    Data(Result<Json>),
}

impl Screen {
    pub(crate) fn new(width: Option<usize>, has_colour: bool, meta: Meta) -> Self {
        Self { width, has_colour, meta, blocks: Vec::new() }
    }

    /// The terminal's columns, or `None` if the text goes elsewhere and so must not be cut.
    pub fn width(&self) -> Option<usize> {
        self.width
    }

    /// Whether a [`Style`] shows.
    pub fn has_colour(&self) -> bool {
        self.has_colour
    }

    /// A key of the result's `meta`, if it is there and has that type.
    pub fn meta<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.meta.get(key)
    }

    /// Adds text to the current line.
    pub fn write(&mut self, text: impl Into<Span>) -> &mut Self {
        self.blocks.push(Block::Span(text.into()));
        self
    }

    /// Adds text, and ends the line.
    pub fn line(&mut self, text: impl Into<Span>) -> &mut Self {
        self.write(text).write('\n')
    }

    /// Adds a table, fitted to the terminal. One without rows says that there are no results.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.blocks.push(Block::Table(table));
        self
    }

    /// Adds `data` as a command without a formatter shows it: a list as a table, and an object as
    /// a record. `null` and an empty object add nothing.
    pub fn data(&mut self, data: &(impl Serialize + ?Sized)) -> &mut Self {
        self.blocks.push(Block::Data(Json::new(data)));
        self
    }
}

/// How text stands out. It shows only on a terminal, and not under `NO_COLOR`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Style {
    /// For a heading.
    Bold,
    /// For what matters less.
    Dim,
    /// Cyan, as for an ID.
    Accent,
    /// Green.
    Success,
    /// Yellow.
    Warning,
    /// Red.
    Failure,
}

impl Style {
    /// `text` in this style.
    pub fn on(self, text: impl Display) -> Span {
        Span { text: text.to_string(), style: Some(self) }
    }
}

/// Text with at most one [`Style`]. Anything that implements `Display` converts to a plain one.
#[derive(Clone, Debug)]
pub struct Span {
    pub(crate) text: String,
    pub(crate) style: Option<Style>,
}

impl<T: Display> From<T> for Span {
    fn from(text: T) -> Self {
        Self { text: text.to_string(), style: None }
    }
}

/// Rows for [`Screen::table`]. Where they do not fit, prose is cut and the last columns are left
/// out; IDs and numbers stay whole.
#[derive(Clone, Debug)]
#[must_use]
pub struct Table {
    pub(crate) headers: Vec<String>,
    pub(crate) rows: Vec<Row>,
}

impl Table {
    /// A table with these columns, the most useful first.
    pub fn new(headers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { headers: headers.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Starts a row. Cells that it is not given are empty.
    pub fn row(&mut self) -> &mut Row {
        self.rows.push_mut(Row(Vec::new()))
    }
}

/// One row of a [`Table`], filled from the left.
#[derive(Clone, Debug)]
pub struct Row(pub(crate) Vec<Entry>);

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) span: Span,
    pub(crate) is_number: bool,
}

impl Row {
    /// Adds text.
    pub fn cell(&mut self, text: impl Into<Span>) -> &mut Self {
        self.0.push(Entry { span: text.into(), is_number: false });
        self
    }

    /// Adds a number or an amount, such as `$4.50`. A column of these is aligned to the right.
    pub fn number(&mut self, number: impl Into<Span>) -> &mut Self {
        self.0.push(Entry { span: number.into(), is_number: true });
        self
    }
}
