//! meili against a real Meilisearch server, and as a person sees it.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

mod meilisearch;
#[cfg(unix)]
mod terminal;

#[test]
fn the_definitions_hold_no_mistake() {
    meili::cli().check().unwrap();
}
