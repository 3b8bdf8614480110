//! Polls a long task to its end.

mod place;
mod status;

use std::time::Duration;

use agent_cli_codegen::text::shorten;
use http::StatusCode;
use serde_json::Value;
use url::Url;

pub(crate) use self::status::says_running;
use super::headers::is_about_one_request;
use super::{Client, Plan, Received};
use crate::base::error::{MAX_MESSAGE_CHARS, details, message_in, retry_after};
use crate::base::progress::Gauge;
use crate::base::{Error, Json, Notice, Result};
use crate::manifest::{Effect, Flag, Location, Method, Route, Stage, Task};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// How a task has ended.
pub(crate) enum Ending {
    /// With this last report.
    Done(Json),
    /// With a result that this request fetches.
    ResultAt(Box<Plan>),
    Failed(Error),
}

impl Client {
    /// A poll goes to the server of the route that started the task, and has that route's headers,
    /// which say who asks and in which version.
    pub(crate) fn poll_plan(&self, task: &Task, start: Option<&Route>, id: &str) -> Result<Plan> {
        let mut route = Route::new(Method::Get, &task.poll);
        if task.location || task.done.is_empty() {
            // It leads to the result, which has no status to read.
            route.success.push(303);
        }
        if let Some(start) = start {
            route.server.clone_from(&start.server);
            route.headers.clone_from(&start.headers);
            route.headers.retain(|name, _| !is_about_one_request(name));
        }
        let url = self.task_url(task, &route, id)?;
        if url.is_some() {
            "/".clone_into(&mut route.path);
        }
        let mut plan = Plan { url, is_poll: true, ..Plan::new(route, Effect::Read) };
        plan.add(Location::Path, "task", Value::from(id));
        Ok(plan)
    }

    /// Repeats `poll` until it reports an end. An error says nothing of the task, which may still
    /// be running.
    pub(crate) async fn wait_for_task(&self, task: &Task, id: &str, poll: &Plan) -> Result<Ending> {
        let clock = &self.host.clock;
        let started = clock.now();
        let progress = self.notices.progress(Gauge::Status);
        let mut poll = poll.clone();
        let mut pause = FIRST_PAUSE;
        let mut has_seen_202 = false;
        let mut has_warned = false;
        loop {
            let received = match self.fetch(&poll).await {
                Err(error) if task.location && needs_file(&error) => {
                    return Ok(result_at(poll, None));
                }
                received => received?,
            };
            let location = received.location.as_deref().and_then(|it| Url::parse(it).ok());
            if received.status == StatusCode::SEE_OTHER && location.is_some() {
                return Ok(result_at(poll, location));
            }
            let Some((stage, status)) = status::read(task, &received, has_seen_202) else {
                return Err(self.no_status(task, id, &received.body));
            };
            match stage {
                Stage::Done => return Ok(Ending::Done(received.body)),
                Stage::Failed => {
                    return Ok(Ending::Failed(self.failure(task, id, &status, &received)));
                }
                Stage::Unknown if !has_warned => {
                    let message =
                        format!("Task {id} is `{status}`, which is not known to be an end");
                    self.notices.send(Notice::new("unknown_status", message));
                    has_warned = true;
                }
                _ => {}
            }
            progress.say(&format!("Task {id}: {status}"));
            has_seen_202 |= received.status == StatusCode::ACCEPTED;
            if let Some(moved) =
                location.filter(|url| task.location && poll.may_receive_secrets(url, self))
            {
                poll.url = Some(moved);
            }

            let limit = self.limits().task_wait;
            let left = limit.saturating_sub(clock.now() - started);
            if left.is_zero() {
                let state =
                    if stage == Stage::Unknown { &format!("`{status}`") } else { "running" };
                let limit = limit.as_secs_f64();
                let message = format!("Task {id} is still {state} after the limit of {limit} s");
                return Err(Error::network("timeout", message));
            }
            clock.sleep(asked_pause(&received).unwrap_or(pause).min(left)).await;
            pause = pause.mul_f32(1.5).min(LONGEST_PAUSE);
        }
    }

    fn no_status(&self, task: &Task, id: &str, report: &Json) -> Error {
        if !task.status.is_empty() {
            return Error::decode(format!("Task {id} has no status at `{}`", task.status));
        }
        let error = Error::decode(format!("Task {id} has no status in any of the usual places"));
        self.with_details(error, report)
    }

    fn failure(&self, task: &Task, id: &str, status: &str, report: &Received) -> Error {
        let shown: Value = self.secrets.redact_json(&report.body).decode().unwrap_or_default();
        // The report's own `message` or `code` may be about the task, and not about its failure.
        // But text under `error` may be only a code, beside a message.
        let failure = match task.error.as_str() {
            "" => shown.get("error").filter(|error| error.is_object()),
            pointer => shown.pointer(pointer),
        };
        let failure = failure.unwrap_or(&Value::Null);
        let cause = message_in(failure).or_else(|| message_in(&shown));
        let cause =
            cause.map(|it| format!(": {}", shorten(&it, MAX_MESSAGE_CHARS))).unwrap_or_default();
        let error = Error::api("task_failed", format!("Task {id} ended as `{status}`{cause}"));
        let clues = self.clues(report.status);
        let error = error.with_api_code_in(&shown, &clues).with_api_code_in(failure, &clues);
        self.with_details(error, &report.body)
    }

    fn with_details(&self, error: Error, body: &Json) -> Error {
        error.with(details(self.secrets.redact_json(body), self.limits().details_bytes))
    }
}

/// The ID in the data of the response that started a task.
pub(crate) fn id_at(task: &Task, data: &Json) -> Result<String> {
    let id = data.at(&task.id).filter(|id| !id.is_null());
    let missing = || Error::decode(format!("The response has no task ID at `{}`", task.id));
    Ok(id.ok_or_else(missing)?.plain().into())
}

/// The result in the last report of a task that has succeeded.
pub(crate) fn result_in(task: &Task, id: &str, report: &Json) -> Result<Json> {
    let missing = || Error::decode(format!("Task {id} has no result at `{}`", task.result));
    report.at(&task.result).ok_or_else(missing)
}

/// How long the server wants to be left alone.
pub(crate) fn asked_pause(received: &Received) -> Option<Duration> {
    retry_after(&received.headers).filter(|seconds| *seconds > 0).map(Duration::from_secs)
}

/// Whether the report has given way to a result that is no JSON or text.
fn needs_file(error: &Error) -> bool {
    error.get_param() == Some(&Flag::OutputFile.to_string())
}

/// The result is at `url`, or else where the report was.
fn result_at(mut poll: Plan, url: Option<Url>) -> Ending {
    poll.url = url.or(poll.url);
    poll.route.success.clear();
    Ending::ResultAt(Box::new(poll))
}
