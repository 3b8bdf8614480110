//! The tour, and the transcripts in the manual.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

mod manual;
