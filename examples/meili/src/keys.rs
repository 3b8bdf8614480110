//! API keys.

use agent_cli_sdk::prelude::*;

pub(crate) fn commands() -> Commands {
    commands![List, Get, Create, Delete]
}

#[model]
#[serde(rename_all = "camelCase")]
struct Key {
    uid: String,
    name: Option<String>,
    description: Option<String>,
    #[field(secret)]
    key: String,
    actions: Vec<String>,
    indexes: Vec<String>,
    expires_at: Option<String>,
    created_at: String,
}

#[args]
struct OneKey {
    /// The key's UID, which `meili keys list` shows beside its name.
    #[arg(pattern = "^[0-9A-Fa-f-]{32,}$")]
    #[arg(positional, complete(command = "keys list", value = "/uid", description = "/name"))]
    uid: String,
}

/// List API keys.
#[command(get = "/keys", data = "/results", output = Vec<Key>, alias = "ls",
          paginate(offset = "offset", total = "/total"),
          columns = "uid,name,actions,indexes,expiresAt")]
struct List;

/// Show an API key. Its secret needs --reveal.
#[command(get = "/keys/{uid}", output = Key, alias = "view")]
struct Get {
    #[arg(flatten)]
    key: OneKey,
}

/// Issue an API key.
#[command(post = "/keys", output = Key, secrets = "issued",
          example = "frontend --action search --index movies --expires-at 2030-01-01T00:00:00Z",
          example = "backup --action documents.get --index '*'")]
struct Create {
    /// What to call it.
    #[arg(positional)]
    name: String,
    /// What it may do, such as `search` or `documents.add`, or `*` for everything.
    #[arg(body = "actions", min_length = 1)]
    action: Vec<String>,
    /// An index that it may do that in, or `*` for all.
    #[arg(short = 'i', body = "indexes", min_length = 1)]
    index: Vec<String>,
    /// When it stops working. By default it never does.
    #[arg(body = "expiresAt", default = Value::Null)]
    #[schemars(extend("format" = "date-time"))]
    expires_at: Option<String>,
}

/// Revoke an API key.
#[command(delete = "/keys/{uid}", alias = "rm")]
struct Delete {
    #[arg(flatten)]
    key: OneKey,
}
