//! Reads from a report how far a task has come.

use agent_cli_codegen::text::plain;
use serde_json::Value;

use crate::base::Json;
use crate::client::Received;
use crate::manifest::{ErrorRule, Stage, Task};

const STATUS_POINTERS: &[&str] = &[
    "/status",
    "/state",
    "/Status",
    "/State",
    "/job_status",
    "/task_status",
    "/status/state",
    "/status/phase",
    "/data/status",
    "/data/state",
    "/data/attributes/status",
    "/job/status",
    "/task/status",
    "/operation/status",
    "/properties/provisioningState",
];
/// These are `true` at any end, good or bad.
const END_POINTERS: &[&str] = &["/done", "/finished", "/completed"];
/// These say which end it was.
const VERDICT_POINTERS: &[&str] = &["/conclusion", "/outcome", "/success", "/successful"];
/// Longer text is a result, and no status.
const LONGEST_STATUS: usize = 40;

/// The stage and the status, unless the report tells neither.
///
/// A server may also tell by HTTP alone: 202 while the task runs, and then the result.
pub(super) fn read(task: &Task, report: &Received, has_seen_202: bool) -> Option<(Stage, String)> {
    let is_accepted = report.status == 202;
    let body = &report.body;
    let stated = stated(task, body);
    if stated.is_none() && is_accepted {
        return Some((Stage::Running, "accepted".to_owned()));
    }
    if !seeks_status(task) {
        return stated;
    }
    let is_result = has_seen_202
        || matches!(report.status.as_u16(), 201 | 204)
        || !(body.is_object() || body.is_null());
    match stated.or_else(|| is_result.then(|| (Stage::Done, "done".to_owned())))? {
        (Stage::Done, _) if has_bad_verdict(task, body) => {
            Some((Stage::Failed, "failed".to_owned()))
        }
        found => Some(found),
    }
}

/// Whether the response that started a task says that it has yet to end.
pub(crate) fn says_running(task: &Task, body: &Json) -> bool {
    stated(task, body).is_some_and(|(stage, _)| stage == Stage::Running)
}

fn seeks_status(task: &Task) -> bool {
    task.status.is_empty() && task.done.is_empty()
}

fn stated(task: &Task, body: &Json) -> Option<(Stage, String)> {
    if !seeks_status(task) {
        let status = plain(&body.get::<Value>(&task.status)?).into_owned();
        return Some((task.stage(&status), status));
    }
    let bare = body.get::<String>("").filter(|text| text.len() <= LONGEST_STATUS);
    let words = STATUS_POINTERS.iter().filter_map(|pointer| body.get::<String>(pointer));
    // An envelope's `ok` is about the poll, and not about the task.
    let words = words.filter(|word| !word.eq_ignore_ascii_case("ok")).chain(bare);
    let ends = END_POINTERS.iter().filter_map(|pointer| body.get::<bool>(pointer));
    let ends = ends.map(|has_ended| if has_ended { "done" } else { "running" }.to_owned());
    words.chain(ends).map(|word| (task.stage(&word), word)).max_by_key(|(stage, _)| *stage)
}

fn has_bad_verdict(task: &Task, body: &Json) -> bool {
    let is_bad = |verdict: Value| match verdict {
        Value::String(word) => task.stage(&word) == Stage::Failed,
        other => other == false,
    };
    body.get("/error").is_some_and(|error| ErrorRule::is_set(&error))
        || VERDICT_POINTERS.iter().filter_map(|pointer| body.get(pointer)).any(is_bad)
}
