//! How words and JSON become a command's arguments.

mod constraints;
mod flags;
#[cfg(all(feature = "chrono", feature = "url", feature = "uuid"))]
mod foreign_types;
mod from_settings;
mod groups;
mod help;
mod input;
mod long_lists;
mod policy;
mod properties;
mod relations;
pub(crate) mod shop;
mod typos;
mod unchecked;
