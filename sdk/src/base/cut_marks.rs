//! The marks that a budget leaves on a value that it has cut, so that no write takes it for whole.

use serde_json::Value;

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
