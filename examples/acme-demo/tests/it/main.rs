//! The tour, and the transcripts, links and lists of the manual.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

mod manual;
