//! Polls a long task to its end.

use std::time::Duration;

use agent_cli_codegen::text::plain;
use serde_json::Value;

use super::{Client, Plan};
use crate::base::error::{details, message_in};
use crate::base::progress::Gauge;
use crate::base::{Error, Json, Result};
use crate::manifest::Task;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// What the server said of a task that has ended.
pub(crate) struct FinalReport {
    status: String,
    body: Json,
}

impl FinalReport {
    pub(crate) fn is_success(&self, task: &Task) -> bool {
        is_among(&self.status, &task.done)
    }
}

impl Client {
    /// Repeats `poll` until it reports an end. An error says nothing of the task, which may still
    /// be running.
    pub(crate) async fn wait_for_task(
        &self,
        task: &Task,
        id: &str,
        poll: &Plan,
    ) -> Result<FinalReport> {
        let clock = &self.host.clock;
        let started = clock.now();
        let progress = self.notices.progress(Gauge::Status);
        let mut pause = FIRST_PAUSE;
        loop {
            let body = self.fetch(poll).await?.body;
            let Some(status) = body.get::<Value>(&task.status) else {
                return Err(Error::decode(format!("Task {id} has no status at `{}`", task.status)));
            };
            let status = plain(&status).into_owned();
            if is_among(&status, &task.done) || is_among(&status, &task.failed) {
                return Ok(FinalReport { status, body });
            }
            progress.say(&format!("Task {id}: {status}"));

            let limit = self.limits().task_wait;
            let left = limit.saturating_sub(clock.now() - started);
            if left.is_zero() {
                let limit = limit.as_secs_f64();
                let message = format!("Task {id} is still running after the limit of {limit} s");
                return Err(Error::network("timeout", message));
            }
            clock.sleep(pause.min(left)).await;
            pause = pause.mul_f32(1.5).min(LONGEST_PAUSE);
        }
    }

    /// The task's result, or its failure.
    pub(crate) fn task_result(&self, task: &Task, id: &str, report: FinalReport) -> Result<Json> {
        let is_success = report.is_success(task);
        let FinalReport { status, body } = report;
        if is_success {
            let missing = || Error::decode(format!("Task {id} has no result at `{}`", task.result));
            return body.at(&task.result).ok_or_else(missing);
        }
        let report = self.secrets.redact_json(&body);
        let cause =
            message_in(&report.decode()?).map(|cause| format!(": {cause}")).unwrap_or_default();
        let error = Error::api("task_failed", format!("Task {id} ended as `{status}`{cause}"));
        Err(error.with(details(report, self.limits().details_bytes)))
    }
}

fn is_among(status: &str, statuses: &[String]) -> bool {
    statuses.iter().any(|known| known.eq_ignore_ascii_case(status))
}
