//! The options of `#[command(…)]` and `#[arg(…)]`, as typed structs.
//!
//! To add an option, give its struct a field and its `KEYS` a row. Then check it in `valid`, and
//! use it in `expand`.

mod arg;
mod command;
mod error_rule;
mod parse;
mod slot;

pub(crate) use arg::{ArgOptions, CompleteOptions, Location, Style};
pub(crate) use command::{
    BodyKind, CommandOptions, Effect, Endpoint, Idempotency, Method, PagingOptions, PagingStyle,
    Secrets, Surface, SurfaceOptions, TaskOptions,
};
pub(crate) use error_rule::{Category, ErrorOptions};
pub(crate) use parse::Reader;
pub(crate) use slot::{Key, Slot, in_written_order};
