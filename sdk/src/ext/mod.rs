//! What comes with the SDK and could have been written outside it: plugins and built-in commands.

pub(crate) mod audit;
pub mod auth;
pub mod builtin;
pub(crate) mod file_changes;
pub mod skills;
pub(crate) mod treg;
pub(crate) mod updates;
