//! How words and JSON become a command's arguments.

mod constraints;
mod flags;
mod from_settings;
mod help;
mod input;
mod long_lists;
mod policy;
mod properties;
pub(crate) mod shop;
mod typos;
mod unchecked;
