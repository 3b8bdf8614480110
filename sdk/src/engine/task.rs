//! `--await`: polls a long task to its end.

use std::time::Duration;

use agent_cli_codegen::text::{placeholders, plain};
use serde_json::Value;

use super::again;
use crate::base::error::message_in;
use crate::base::json::unquote;
use crate::base::{Error, Json, Result};
use crate::call::reply::suggest;
use crate::call::{Args, Context, Outcome};
use crate::client::Plan;
use crate::manifest::{Effect, Flag, Location, Route, Task};
use crate::present::Progress;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// Waits for the task that `started` reports, or says how to.
pub(super) async fn follow(
    cx: &Context,
    task: &Task,
    args: &Args,
    mut started: Outcome,
) -> Result<Outcome> {
    let id = started.data().and_then(|data| data.at(&task.id)).filter(|id| !id.is_null());
    match (id.as_ref().map(|id| unquote(id.as_str())), cx.options().awaits) {
        (Some(id), true) => return wait(cx, task, args, &id).await,
        (Some(id), false) => suggest(&mut started.meta, resume(cx, task, args, &id)),
        (None, true) => {
            return Err(Error::decode(format!("The response has no task ID at `{}`", task.id)));
        }
        (None, false) => {}
    }
    Ok(started)
}

pub(super) async fn wait(cx: &Context, task: &Task, args: &Args, id: &str) -> Result<Outcome> {
    let limit = cx.limits().task_wait;
    let last = tokio::time::timeout(limit, poll(cx, task, args, id)).await.unwrap_or_else(|_| {
        let message =
            format!("Task {id} is still running after the limit of {} s", limit.as_secs_f64());
        Err(Error::network("timeout", message))
    });
    let (status, report) = last.map_err(|error| error.advising(resume(cx, task, args, id)))?;
    if !is_among(&status, &task.done) {
        let mut report: Value = report.decode()?;
        cx.redact_value(&mut report);
        let cause = message_in(&report).map(|cause| format!(": {cause}")).unwrap_or_default();
        let error = Error::api("task_failed", format!("Task {id} ended as `{status}`{cause}"));
        return Err(error.details(crate::base::error::capped(report, cx.limits().details_bytes)));
    }
    let result = report.at(&task.result);
    let result = result
        .ok_or_else(|| Error::decode(format!("Task {id} has no result at `{}`", task.result)))?;
    Ok(cx.loaded().definition.task_mapper.map_or(Ok(result.clone()), |map| map(&result))?.into())
}

/// The final status, and the report that has it.
async fn poll(cx: &Context, task: &Task, args: &Args, id: &str) -> Result<(String, Json)> {
    let mut plan = Plan::new(Route { path: task.poll.clone(), ..Route::default() }, Effect::Read);
    plan.add(Location::Path, "task", id.into());
    for (name, value) in path_args(task, args) {
        plan.add(Location::Path, &name, value);
    }
    let progress = Progress::spinner(cx);
    let mut pause = FIRST_PAUSE;
    loop {
        let report = plan.fetch(cx).await?.body;
        let status = report.get::<Value>(&task.status).map(|status| plain(&status).into_owned());
        let status = status.ok_or_else(|| {
            Error::decode(format!("Task {id} has no status at `{}`", task.status))
        })?;
        if is_among(&status, &task.done) || is_among(&status, &task.failed) {
            return Ok((status, report));
        }
        progress.say(&format!("Task {id}: {status}"));
        tokio::time::sleep(pause).await;
        pause = pause.mul_f32(1.5).min(LONGEST_PAUSE);
    }
}

fn is_among(status: &str, statuses: &[String]) -> bool {
    statuses.iter().any(|known| known.eq_ignore_ascii_case(status))
}

fn path_args(task: &Task, args: &Args) -> Args {
    placeholders(&task.poll)
        .filter_map(|name| Some((name.to_owned(), args.get(name)?.clone())))
        .collect()
}

fn resume(cx: &Context, task: &Task, args: &Args, id: &str) -> String {
    again::command_line(cx, &path_args(task, args), &[(Flag::ResumeTask, id.to_owned())])
}
