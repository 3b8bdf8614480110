//! A long task, and what its statuses mean.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::schema::Schema;
use crate::text::kebab;

const DONE_WORDS: &str = "complete completed done finished ready succeeded success successful";
const RUNNING_WORDS: &str = "accepted created enqueued in-progress inprogress new not-started \
    notstarted paused pending processing progress queued received retry retrying running scheduled \
    started starting submitted waiting";
/// One of these anywhere in a status is enough, as in `completed_with_errors`.
const FAILED_WORDS: &str = "aborted canceled cancelled crashed error errored errors expired failed \
    failure killed rejected revoked terminated timed timedout timeout";

/// How to follow a long task to its end.
///
/// A function that returns one is a rule that commands share, as `#[command(task = indexing)]`.
///
/// ```
/// use agent_cli_codegen::manifest::Task;
///
/// fn indexing() -> Task {
///     Task::new("/taskUid", "/tasks/{task}", "/status").done("succeeded").people_wait()
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Task {
    /// Whether only a 202 starts it, and its report is where that response points. `id` and `poll`
    /// are then for a response that points nowhere, and may be empty.
    #[serde(skip_serializing_if = "is_default")]
    pub location: bool,
    /// A JSON pointer to the task's ID in the command's data.
    pub id: String,
    /// The path that reports on it. `{task}` is its ID; other placeholders are arguments.
    pub poll: String,
    /// A pointer to the status in that report. If this and `done` are empty, it is looked for in the
    /// usual places.
    pub status: String,
    /// The statuses that mean success; if empty, the usual words.
    pub done: Vec<String>,
    /// The statuses that mean failure; if empty, the usual words.
    pub failed: Vec<String>,
    /// A pointer to the result in the last report; empty for all of it.
    #[serde(skip_serializing_if = "is_default")]
    pub result: String,
    /// The type of the result.
    #[serde(skip_serializing_if = "Schema::is_blank")]
    pub output: Schema,
    /// A pointer to the API's error in the report of a failure, if that is in none of the usual places.
    #[serde(skip_serializing_if = "is_default")]
    pub error: String,
    /// Whether a caller who reads text waits for it without `--await`.
    #[serde(skip_serializing_if = "is_default")]
    pub people_wait: bool,
}

/// How far a task has come. Of two signs in one report, the greater holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// It has succeeded.
    Done,
    /// Its status is a word that nothing explains.
    Unknown,
    /// It has yet to end.
    Running,
    /// It has ended without success.
    Failed,
}

impl Task {
    /// A task whose ID is at the pointer `id`, and whose report at the path `poll` has its status
    /// at the pointer `status`.
    pub fn new(id: impl Into<String>, poll: impl Into<String>, status: impl Into<String>) -> Self {
        Self { id: id.into(), poll: poll.into(), status: status.into(), ..Self::default() }
    }

    /// A task whose report is where a 202 points.
    pub fn at_location() -> Self {
        Self { location: true, ..Self::default() }
    }

    /// Adds a status that means success.
    #[must_use]
    pub fn done(mut self, status: impl Into<String>) -> Self {
        self.done.push(status.into());
        self
    }

    /// Adds a status that means failure.
    #[must_use]
    pub fn failed(mut self, status: impl Into<String>) -> Self {
        self.failed.push(status.into());
        self
    }

    /// Takes the result from this JSON pointer in the last report.
    #[must_use]
    pub fn result(self, pointer: impl Into<String>) -> Self {
        Self { result: pointer.into(), ..self }
    }

    /// Takes a failure's message and code from this JSON pointer in the last report.
    #[must_use]
    pub fn error(self, pointer: impl Into<String>) -> Self {
        Self { error: pointer.into(), ..self }
    }

    /// Has a caller who reads text wait for it, unless they pass `--no-await`.
    #[must_use]
    pub fn people_wait(self) -> Self {
        Self { people_wait: true, ..self }
    }

    /// What `status` means, in any letter case.
    ///
    /// ```
    /// use agent_cli_codegen::manifest::{Stage, Task};
    ///
    /// let task = Task::at_location();
    /// assert_eq!(task.stage("SUCCEEDED"), Stage::Done);
    /// assert_eq!(task.stage("completed_with_errors"), Stage::Failed);
    /// assert_eq!(task.stage("archived"), Stage::Unknown);
    /// ```
    pub fn stage(&self, status: &str) -> Stage {
        let is_in = |statuses: &[String]| statuses.iter().any(|it| it.eq_ignore_ascii_case(status));
        let is_one_of = |words: &str, word: &str| words.split(' ').any(|it| it == word);
        let words = kebab(status);
        if is_in(&self.done) {
            Stage::Done
        } else if is_in(&self.failed)
            || (self.failed.is_empty() && words.split('-').any(|it| is_one_of(FAILED_WORDS, it)))
        {
            Stage::Failed
        } else if !self.done.is_empty() || is_one_of(RUNNING_WORDS, &words) {
            Stage::Running
        } else if is_one_of(DONE_WORDS, &words) {
            Stage::Done
        } else {
            Stage::Unknown
        }
    }
}
