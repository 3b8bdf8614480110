//! A hand-written CLI for a Meilisearch server, made for people as much as for scripts.

mod documents;
mod index;
mod indexes;
mod keys;
mod reindex;
mod search;
mod settings;
mod tasks;

use agent_cli_sdk::prelude::*;

/// The whole CLI. `main` runs it, and a test checks it.
pub fn cli() -> Cli {
    cli!()
        .base_url("http://localhost:7700")
        .setting_flag("base_url", "The server's address")
        .health_route("/version")
        .plugin(Auth::bearer())
        .commands(commands![search::Search, index::Use])
        .group("documents", "Add, read and delete documents", documents::commands())
        .group("indexes", "Create, rebuild and delete indexes", indexes::commands())
        .group("settings", "Tune how an index is searched", settings::commands())
        .group("tasks", "Follow the server's queue of writes", tasks::commands())
        .group("keys", "Issue and revoke API keys", keys::commands())
        .alias("documents", "docs")
        .heading("Everyday work", ["search", "documents", "use"])
        .heading("Administration", ["indexes", "settings", "tasks", "keys"])
        .api_command()
}
