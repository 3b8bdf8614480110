//! The SDK as authors and callers meet it, in process.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

mod arguments;
mod auth;
mod codegen;
mod definitions;
mod discovery;
mod handlers;
mod layers;
mod many;
mod output;
mod paging;
mod requests;
mod skills;
mod updates;
