//! The optional fields of an error.

use serde::Serialize;

use crate::base::Json;

/// One optional field. Its name in snake case is its key in the envelope.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Field {
    Hint(String),
    Param(String),
    Params(Vec<BadArgument>),
    Code(u16),
    ApiCode(String),
    RequestId(String),
    Details(Json),
    Retryable(bool),
    RetryAfter(u64),
    MissingScopes(Vec<String>),
    Partial(Vec<Json>),
    Writes(Writes),
    TaskId(String),
}

/// One of several bad arguments.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct BadArgument {
    pub(crate) param: String,
    /// Continues the sentence that `param` starts.
    pub(crate) message: String,
}

/// The writes of a call that was cut short.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Writes {
    pub(crate) done: usize,
    /// The method and path of each that was sent and has had no answer.
    pub(crate) in_flight: Vec<String>,
}
