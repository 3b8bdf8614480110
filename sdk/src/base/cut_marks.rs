//! The marks that a budget leaves on a value that it has cut, so that no write takes it for whole.

use serde_json::Value;

use super::Error;

/// Ends a string that goes on.
pub(crate) const STRING_END: &str = "…[truncated]";

/// A key of each object that lacks anything, at any depth.
pub(crate) const KEY: &str = "…truncated";

pub(crate) fn is_marked(value: &Value) -> bool {
    match value {
        Value::String(text) => text.ends_with(STRING_END),
        Value::Array(items) => items.iter().any(is_marked),
        Value::Object(fields) => fields.contains_key(KEY) || fields.values().any(is_marked),
        _ => false,
    }
}

/// Whether JSON text may have a mark, however it is escaped. It is quicker than reading the text.
pub(crate) fn may_be_in(json: &[u8]) -> bool {
    memchr::memmem::find(json, b"truncated").is_some()
}

/// Written back, a value that a budget has cut would replace the whole one.
pub(crate) fn refusal(param: &str) -> Error {
    Error::invalid("The arguments hold a value that was cut to fit a budget; nothing was done")
        .param(param)
        .hint("Read the whole value first, as its `meta.truncated` says")
}
