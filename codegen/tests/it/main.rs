//! The manifest, and what is rendered from it or imported into it.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

mod changes;
mod schemas;
mod sdks;
mod skills;
mod specs;
