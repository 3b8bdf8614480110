//! What authors write: macros, the builder, catalogs and `Cli::check`.

mod builder;
mod catalog;
mod check;
mod handlers;
mod macros;
mod names;
mod nested;
pub(crate) mod random;
mod validator;
