//! Indexes.

use agent_cli_sdk::prelude::*;

use crate::index::{InIndex, NamedIndex};
use crate::reindex::Reindex;
use crate::tasks::queued;

pub(crate) fn commands() -> Commands {
    commands![List, Stats, Create, Delete, Reindex]
}

#[model]
#[serde(rename_all = "camelCase")]
pub(crate) struct Index {
    pub(crate) uid: String,
    pub(crate) primary_key: Option<String>,
    created_at: String,
    pub(crate) updated_at: String,
}

impl Index {
    pub(crate) async fn fetch(cx: &Context, name: &str) -> Result<Self> {
        cx.get("/indexes/{index}").param("index", name).await
    }
}

/// List indexes.
#[command(get = "/indexes", data = "/results", output = Vec<Index>, alias = "ls",
          paginate(offset = "offset", total = "/total"))]
struct List;

/// Count an index's documents, and how many have each field.
#[command(get = "/indexes/{index}/stats")]
struct Stats {
    #[arg(flatten)]
    place: InIndex,
}

/// Create an index.
#[command(post = "/indexes", task = queued, example = "movies --primary-key id")]
struct Create {
    /// Its name, of letters, digits, `-` and `_`.
    #[arg(positional, body = "uid", pattern = "^[A-Za-z0-9_-]+$")]
    index: String,
    /// The field that identifies a document. By default the first documents decide.
    #[arg(body = "primaryKey")]
    primary_key: Option<String>,
}

/// Delete an index and all its documents.
#[command(delete = "/indexes/{index}", task = queued, alias = "rm")]
struct Delete {
    #[arg(flatten)]
    target: NamedIndex,
}
