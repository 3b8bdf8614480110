//! The SDK as real processes, against real servers.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

mod auth;
mod mcp;
mod network;
mod platforms;
mod process;
mod skills;
