//! The commands that come with the SDK. They are ordinary `#[command]` structs.

mod api;
mod batch;
mod codegen;
mod completions;
mod config;
mod discover;
mod doctor;
#[cfg(feature = "mcp")]
mod mcp;
mod more;
mod profile;
mod skills;

pub use api::Api;

use crate::call::Commands;
use crate::call::command::Role;
use crate::commands;

/// What every CLI has unless its author drops it.
pub(crate) fn standard() -> Commands {
    let commands = commands![discover::List, discover::Explain]
        .with_role::<batch::Batch>(Role::Batch)
        .with::<more::More>()
        .with::<codegen::Codegen>()
        .with::<doctor::Doctor>()
        .with::<completions::Completions>()
        .group("skills", "Read, generate and install the agent skill", skills::commands())
        .group("config", "Change the settings of a profile", config::commands())
        .group("profile", "List the profiles, and choose one", profile::commands());
    #[cfg(feature = "mcp")]
    let commands = commands.group("mcp", "Serve these commands over MCP", mcp::commands());
    commands
}
