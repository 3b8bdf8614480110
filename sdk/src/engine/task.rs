//! `--await` and `--resume-task`.

use agent_cli_codegen::text::placeholders;
use serde_json::Value;

use crate::base::json::unquote;
use crate::base::{Category, Error, Result};
use crate::call::reply::suggest;
use crate::call::{Args, Context, Outcome};
use crate::client::Plan;
use crate::manifest::{Effect, Flag, Location, Method, Param, Route, Task};

/// Waits for the task that `started` reports, or says how to.
pub(super) async fn follow(
    cx: &Context,
    task: &Task,
    args: &Args,
    mut started: Outcome,
) -> Result<Outcome> {
    let id = started.data().and_then(|data| data.at(&task.id)).filter(|id| !id.is_null());
    let id = id.as_ref().map(|id| unquote(id.as_str()));
    if cx.options().awaits {
        let missing = || Error::decode(format!("The response has no task ID at `{}`", task.id));
        return wait(cx, task, args, &id.ok_or_else(missing)?).await;
    }
    if let Some(id) = id {
        suggest(&mut started.meta, resume_command(cx, task, args, &id));
    }
    Ok(started)
}

pub(super) async fn wait(cx: &Context, task: &Task, args: &Args, id: &str) -> Result<Outcome> {
    let client = cx.client();
    let resume = resume_command(cx, task, args, id);
    let was_started_here = cx.options().resume_task.is_none();
    cx.ledger().begin_task(id, resume.clone());
    let report = client.wait_for_task(task, id, &poll_plan(cx, task, args, id)).await;
    cx.ledger().end_task();
    let report = report.map_err(|error| {
        if was_started_here {
            error.advising(resume)
        } else if error.is_retryable() || error.category() == Category::Network {
            // This is the command that has just failed, so it is advice only if it may yet succeed.
            error.retryable().advising(resume)
        } else {
            error
        }
    })?;
    if was_started_here && !report.is_success(task) {
        cx.ledger().retract_write();
    }
    let result = client.task_result(task, id, report)?;
    Ok(result.mapped(cx.loaded().definition.task_mapper)?.into())
}

/// A poll goes to the route's server, and has the headers that say who asks and in which version.
fn poll_plan(cx: &Context, task: &Task, args: &Args, id: &str) -> Plan {
    let mut route = Route::new(Method::Get, &task.poll);
    if let Some(start) = &cx.command().route {
        route.server.clone_from(&start.server);
        route.headers.clone_from(&start.headers);
        route.headers.retain(|name, _| !is_about_one_request(name));
    }
    let mut plan = Plan::new(route, Effect::Read);
    plan.add(Location::Path, "task", Value::from(id));
    for param in cx.command().params.iter().filter(|param| is_needed_to_poll(task, param)) {
        let Some(value) = args.get(&param.name) else { continue };
        let value = cx.digits().at(&param.name).write(value);
        plan.add(Location::Path, &param.name, value.clone());
        if matches!(param.location, Some(Location::Header | Location::Cookie)) {
            plan.bind(param, value, &cx.loaded().types);
        }
    }
    plan
}

pub(super) fn is_needed_to_poll(task: &Task, param: &Param) -> bool {
    let is_carried_over = match param.location {
        Some(Location::Header) => !is_about_one_request(param.wire_name()),
        location => location == Some(Location::Cookie),
    };
    is_carried_over || placeholders(&task.poll).any(|name| name == param.name)
}

/// Whether a header describes the body, the conditions or the handling of the request that has it.
fn is_about_one_request(header: &str) -> bool {
    let header = header.to_ascii_lowercase();
    ["content-", "if-", "idempotency-", "prefer", "range"]
        .iter()
        .any(|start| header.starts_with(start))
}

fn resume_command(cx: &Context, task: &Task, args: &Args, id: &str) -> String {
    let mut needed = args.clone();
    needed.retain(|name, _| cx.command().param(name).is_some_and(|it| is_needed_to_poll(task, it)));
    cx.command_line(&needed, &[(Flag::ResumeTask, id.to_owned())])
}
