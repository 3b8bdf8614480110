//! forge against a real Gitea server.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

mod gitea;

#[test]
fn the_definitions_hold_no_mistake() {
    forge::cli().check().unwrap();
}
