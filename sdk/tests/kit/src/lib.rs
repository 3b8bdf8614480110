//! What the tests of every crate share: real processes in a scratch home, servers on loopback, and
//! the outside programs of the interop tests.

#![expect(clippy::expect_used, clippy::panic, reason = "a test that cannot be set up should stop")]

pub mod checkers;
mod daemon;
#[cfg(doctest)]
mod docs;
pub mod gitea;
pub mod manual;
mod outside;
mod sandbox;
mod server;
#[cfg(unix)]
mod terminal;
pub mod tokens;

pub use daemon::{Daemon, free_address};
pub use outside::{copy_program, data, succeed, tool, tools};
pub use sandbox::Sandbox;
pub use server::serve;
#[cfg(unix)]
pub use terminal::Terminal;
