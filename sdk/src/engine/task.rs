//! `--await` and `--resume-task`.

use std::time::Duration;

use agent_cli_codegen::text::placeholders;

use super::route;
use crate::base::error::Field;
use crate::base::{Category, Error, Json, Result};
use crate::call::context::Wait;
use crate::call::reply::{Payload, shape, with_response_meta};
use crate::call::{Args, Context, Download, Outcome};
use crate::client::Plan;
use crate::client::headers::is_about_one_request;
use crate::client::task::{Ending, asked_pause, id_at, result_in, says_running};
use crate::manifest::{Flag, Location, Param, Task};

/// Waits for the task that `started` reports, or says how to.
pub(super) async fn follow(
    cx: &Context,
    task: &Task,
    args: &Args,
    mut started: Outcome,
) -> Result<Outcome> {
    let id = id_at(task, started.data().unwrap_or(&Json::null()));
    if cx.options().awaits {
        return wait(cx, task, args, &id?, None).await;
    }
    if let Ok(id) = id {
        started.meta.suggest(resume_command(cx, task, args, &id));
    }
    Ok(started)
}

/// Runs a route that may answer 202, and waits for the task that this starts or says how to.
pub(super) async fn start_and_follow(cx: &Context, task: &Task, args: &Args) -> Result<Outcome> {
    let client = cx.client();
    let plan = route::only_plan(cx, args);
    let received = client.fetch(&plan).await?;
    let data = shape(cx, &plan, &received)?;
    let id = client.task_id(task, &plan, &received, &data);
    let is_running = received.status == 202 || (id.is_ok() && says_running(task, &received.body));
    // A handler has not asked to wait, so it is no failure that this cannot be done.
    let is_unfollowable_by_handler = id.is_err() && cx.parent().is_some();
    if is_running && cx.options().awaits && !is_unfollowable_by_handler {
        return wait(cx, task, args, &id?, asked_pause(&received)).await;
    }
    let mut outcome = with_response_meta(cx, data.into(), &received);
    if let Some(id) = id.ok().filter(|_| is_running) {
        outcome.meta.suggest(resume_command(cx, task, args, &id));
    }
    Ok(outcome)
}

/// The first poll comes after `pause`.
pub(super) async fn wait(
    cx: &Context,
    task: &Task,
    args: &Args,
    id: &str,
    pause: Option<Duration>,
) -> Result<Outcome> {
    let poll = poll_plan(cx, task, args, id)?;
    let resume = resume_command(cx, task, args, id);
    let was_started_here = cx.options().resume_task.is_none();
    let wait = Wait { task, id, poll, pause, was_started_here, resume: Some(resume.clone()) };
    let Some(ending) = in_time(cx, cx.ending_of(wait)).await else {
        cx.ledger().end_task(id);
        let error = Error::network("timeout", format!("Task {id} is still running"));
        let hint = "To wait longer, call again with --resume-task set to `task_id`";
        return Err(error.with(Field::TaskId(id.to_owned())).hint(hint));
    };
    let ending = ending.map_err(|error| {
        if was_started_here {
            error.advising(resume)
        } else if error.is_retryable() || error.category() == Category::Network {
            // This is the command that has just failed, so it is advice only if it may yet succeed.
            error.retryable().advising(resume)
        } else {
            error
        }
    })?;
    let mapper = cx.loaded().definition.task_mapper;
    match ending {
        Ending::Done(report) => Ok(result_in(task, id, &report)?.mapped(mapper)?.into()),
        Ending::ResultAt(plan) => {
            let result = fetch_result(cx, &plan).await;
            let resume = resume_command(cx, task, args, id);
            result.map_err(|error| {
                error.noting(format!("The task has succeeded; `{resume}` asks for its result"))
            })
        }
        Ending::Failed(error) => Err(error),
    }
}

/// `None` if the caller needs its answer before `work` ends.
async fn in_time<T>(cx: &Context, work: impl Future<Output = T>) -> Option<T> {
    match cx.options().answer_by {
        Some(deadline) => tokio::time::timeout_at(deadline.into(), work).await.ok(),
        None => Some(work.await),
    }
}

/// A result that is apart from the task's report may be a file of any type.
async fn fetch_result(cx: &Context, plan: &Plan) -> Result<Outcome> {
    let mapper = cx.loaded().definition.task_mapper;
    let options = cx.options();
    if options.output_file.is_some() && !options.shapes_data && mapper.is_none() {
        let download = Download::open(cx, plan, "application/json, */*;q=0.5").await?;
        return Ok(Payload::File(download).into());
    }
    Ok(cx.client().fetch(plan).await?.body.mapped(mapper)?.into())
}

/// A poll with the arguments that it needs.
fn poll_plan(cx: &Context, task: &Task, args: &Args, id: &str) -> Result<Plan> {
    let mut plan = cx.client().poll_plan(task, cx.command().route.as_ref(), id)?;
    for param in cx.command().params.iter().filter(|param| is_needed_to_poll(task, param)) {
        let Some(value) = args.get(&param.name) else { continue };
        let value = cx.digits().at(&param.name).write(value);
        plan.add(Location::Path, &param.name, value.clone());
        if matches!(param.location, Some(Location::Header | Location::Cookie)) {
            plan.bind(param, value, &cx.loaded().types);
        }
    }
    let fixed = cx.command().route.iter().flat_map(|start| &start.fixed);
    for param in fixed.filter(|param| is_needed_to_poll(task, param)) {
        plan.bind(param, param.default.clone().unwrap_or_default().into(), &cx.loaded().types);
    }
    Ok(plan)
}

pub(super) fn is_needed_to_poll(task: &Task, param: &Param) -> bool {
    let is_carried_over = match param.location {
        Some(Location::Header) => !is_about_one_request(param.wire_name()),
        location => location == Some(Location::Cookie),
    };
    is_carried_over || placeholders(&task.poll).any(|name| name == param.name)
}

fn resume_command(cx: &Context, task: &Task, args: &Args, id: &str) -> String {
    let mut needed = args.clone();
    needed.retain(|name, _| cx.command().param(name).is_some_and(|it| is_needed_to_poll(task, it)));
    cx.command_line(&needed, &[(Flag::ResumeTask, id.to_owned())])
}
