//! Documents.

use agent_cli_sdk::prelude::*;

use crate::index::{InIndex, NamedIndex};
use crate::tasks::queued;

pub(crate) fn commands() -> Commands {
    commands![List, Get, Add, Delete, Clear]
}

#[args]
struct Document {
    /// The document's primary key.
    #[arg(positional)]
    id: String,
    #[arg(flatten)]
    place: InIndex,
}

/// List documents, in the order in which they were added.
#[command(
    get = "/indexes/{index}/documents",
    data = "/results",
    alias = "ls",
    paginate(offset = "offset", total = "/total"),
    example = "--filter 'year > 2000'"
)]
struct List {
    #[arg(flatten)]
    place: InIndex,
    /// Only those that pass this, on filterable attributes.
    filter: Option<String>,
    /// Documents per page.
    #[arg(short = 'L', default = 20, min = 1)]
    limit: u32,
}

/// Show a document.
#[command(get = "/indexes/{index}/documents/{id}", alias = "view")]
struct Get {
    #[arg(flatten)]
    document: Document,
}

/// Add documents, and replace those that have the same primary key.
#[command(post = "/indexes/{index}/documents", body = "raw", task = queued,
          example = "movies.csv", example = "- --content-type ndjson")]
struct Add {
    /// A JSON, NDJSON or CSV file, or - for stdin.
    #[arg(positional, whole_body, content_type = "application/json")]
    #[arg(content_type = "application/x-ndjson", content_type = "text/csv")]
    file: Upload,
    #[arg(flatten)]
    place: InIndex,
    /// The field that identifies a document, if the index has none yet.
    #[arg(query = "primaryKey")]
    primary_key: Option<String>,
}

/// Delete a document.
#[command(delete = "/indexes/{index}/documents/{id}", task = queued, alias = "rm")]
struct Delete {
    #[arg(flatten)]
    document: Document,
}

/// Delete all documents of an index, and keep its settings.
#[command(delete = "/indexes/{index}/documents", task = queued)]
struct Clear {
    #[arg(flatten)]
    target: NamedIndex,
}
