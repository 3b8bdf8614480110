//! The optional fields of an error.

use serde::Serialize;

use crate::base::Json;
use crate::base::indexes::Indexes;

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
    Records(Box<RecordReport>),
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

/// What has become of each record of a run that has ended early.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct RecordReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) total: Option<usize>,
    #[serde(skip_serializing_if = "Indexes::is_empty")]
    pub(crate) skipped: Indexes,
    /// The lines of a batch whose envelopes were printed, and say the rest.
    #[serde(skip_serializing_if = "Indexes::is_empty")]
    pub(crate) answered: Indexes,
    pub(crate) done: Indexes,
    pub(crate) failed: Indexes,
    pub(crate) unknown: Indexes,
    pub(crate) not_started: Indexes,
    /// The tasks of unknown records, which may still be running.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tasks: Vec<RecordTask>,
    /// The value for `--resume-records`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) resume: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct RecordTask {
    pub(crate) index: usize,
    pub(crate) task_id: String,
}

/// The writes of a call that was cut short.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Writes {
    pub(crate) done: usize,
    /// The method and path of each that was sent and has had no answer.
    pub(crate) in_flight: Vec<String>,
}
