//! How words and JSON become a command's arguments.

mod constraints;
mod dotted;
mod flags;
#[cfg(all(feature = "chrono", feature = "url", feature = "uuid"))]
mod foreign_types;
mod from_file;
mod from_settings;
mod groups;
mod habits;
mod help;
mod input;
mod long_lists;
mod parcels;
mod people;
mod policy;
mod properties;
mod relations;
pub(crate) mod shop;
mod slips;
mod typos;
mod unchecked;
mod unset;
mod uploads;
#[cfg(feature = "yaml")]
mod yaml;
