//! A task that commands share, with the way its result is shown.

use serde::de::DeserializeOwned;

use super::Formatter;
use crate::call::screen::Screen;
use crate::manifest::Task;

/// A [`Task`] with a formatter, for `#[command(task = rule)]`. A command's own `text` or `render` in
/// `task(…)` wins, and one that takes another `result` does not use the rule's.
///
/// ```
/// use agent_cli_sdk::manifest::Task;
/// use agent_cli_sdk::{TaskRule, prelude::*};
///
/// fn indexing() -> TaskRule {
///     let task = Task::new("/taskUid", "/tasks/{task}", "/status").people_wait();
///     TaskRule::from(task).text(|report: &Value| format!("Task {} is done", report["uid"]))
/// }
///
/// /// Make a dump.
/// #[command(post = "/dumps", task = indexing)]
/// struct Dump;
/// ```
#[derive(Debug)]
#[must_use]
pub struct TaskRule {
    pub(super) task: Task,
    pub(super) formatter: Option<Formatter>,
}

impl TaskRule {
    /// Shows the task's result to people as the text that `format` returns.
    pub fn text<T: DeserializeOwned + 'static>(self, format: fn(&T) -> String) -> Self {
        Self { formatter: Some(Formatter::text(format)), ..self }
    }

    /// Shows the task's result to people as `render` writes it.
    pub fn render<T: DeserializeOwned + 'static>(self, render: fn(&T, &mut Screen)) -> Self {
        Self { formatter: Some(Formatter::render(render)), ..self }
    }
}

impl From<Task> for TaskRule {
    fn from(task: Task) -> Self {
        Self { task, formatter: None }
    }
}

impl From<TaskRule> for Task {
    fn from(rule: TaskRule) -> Self {
        rule.task
    }
}
