//! `--await` and `--resume-task`.

use agent_cli_codegen::text::placeholders;

use crate::base::json::unquote;
use crate::base::{Error, Result};
use crate::call::reply::suggest;
use crate::call::{Args, Context, Outcome};
use crate::manifest::{Flag, Task};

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
    let report = client.wait_for_task(task, id, path_args(task, args)).await;
    let report = report.map_err(|error| error.advising(resume_command(cx, task, args, id)))?;
    let result = client.task_result(task, id, report)?;
    Ok(result.mapped(cx.loaded().definition.task_mapper)?.into())
}

fn path_args(task: &Task, args: &Args) -> Args {
    placeholders(&task.poll)
        .filter_map(|name| Some((name.to_owned(), args.get(name)?.clone())))
        .collect()
}

fn resume_command(cx: &Context, task: &Task, args: &Args, id: &str) -> String {
    cx.command_line(&path_args(task, args), &[(Flag::ResumeTask, id.to_owned())])
}
