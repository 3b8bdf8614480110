//! A first command, to change or replace.

use agent_cli_sdk::prelude::*;

/// Show one item.
#[command(get = "/items/{id}", example = "42")]
pub struct Get {
    /// The item's ID.
    #[arg(positional)]
    id: String,
}
