//! The optional fields of an error.

use serde::Serialize;
use serde_json::Value;

/// One optional field. Its name in snake case is its key in the envelope.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Field {
    Hint(String),
    Param(String),
    Params(Vec<BadArgument>),
    Code(u16),
    RequestId(String),
    Details(Value),
    Retryable(bool),
    RetryAfter(u64),
    MissingScopes(Vec<String>),
    Partial(Vec<Value>),
}

/// One of several bad arguments.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct BadArgument {
    pub(crate) param: String,
    /// Continues the sentence that `param` starts.
    pub(crate) message: String,
}
