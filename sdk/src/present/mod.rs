//! Results, errors and progress as callers see them. No other layer formats output.

mod budget;
mod cell;
mod csv;
mod envelope;
pub(crate) mod explain;
mod field_name;
mod fit;
mod fold;
mod formatted;
#[cfg(feature = "jq")]
pub(crate) mod jq;
pub(crate) mod listing;
pub(crate) mod look;
mod place;
mod program;
mod progress;
mod record;
mod rows;
mod sink;
mod stderr;
mod stdout;
mod table;
mod terminal_text;
mod text;
mod view;
pub(crate) mod wrap;
mod writer;

pub(crate) use budget::Budget;
pub(crate) use envelope::Envelope;
pub(crate) use program::{write_bare, write_for_program};
pub(crate) use sink::{Presenting, ViewSink};
pub(crate) use stderr::{Stderr, print_error};
pub(crate) use stdout::{Printing, print_text};
pub use view::Format;
pub(crate) use view::{View, missing_field};
