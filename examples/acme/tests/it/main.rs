//! The acme CLI, and all that is generated from it.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

mod commands;
mod mcp;
mod process;
mod sdks;
mod skill;
mod upgrade;
