//! The importers and `cargo agent-cli`, as their users meet them.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

mod access;
mod bodies;
mod clictl;
mod command_keys;
mod documents;
mod effects;
mod hostile;
#[cfg(unix)]
mod manual;
mod names;
mod overlays;
mod paging;
mod project;
mod real;
mod release;
mod report;
mod requests;
mod responses;
mod rules;
mod run;
mod secret_fields;
mod settings;
mod support;
mod upgrade;
