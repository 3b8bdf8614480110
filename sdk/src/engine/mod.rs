//! The one path of every call, whatever way it came in: validate, write policy, plugins, handler.

mod again;
mod gates;
mod reshape;
mod route;
mod save;
mod task;

use std::panic::AssertUnwindSafe;

use futures_util::{FutureExt, StreamExt, TryStreamExt};
use serde_json::json;

pub(crate) use route::reply_to;

use crate::base::{Error, Result};
use crate::call::command::Action;
use crate::call::plugin::NextCommand;
use crate::call::reply::{Payload, Record};
use crate::call::validate::Given;
use crate::call::{Args, Context, Download, Outcome};
use crate::manifest::Flag;

/// Runs a call up to its output. The caller delivers that, and then calls [`Context::finish`].
pub(crate) async fn run(cx: &Context, mut given: Given) -> Result<Outcome> {
    gates::validate(cx, &mut given)?;
    cx.profile()?;
    let args = std::mem::take(&mut given.args);
    gates::rehearse(cx, &args).map_err(|error| gates::respell(error, &given))?;
    let target = save::Target::prepare(cx)?;
    gates::confirm(cx)?;
    let outcome = NextCommand::new(cx).run(args).await?;
    match target {
        Some(target) => target.save(cx, outcome).await,
        None => Ok(outcome),
    }
}

/// Turns a panic in `work` into an error.
pub(crate) async fn guarded<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    AssertUnwindSafe(work)
        .catch_unwind()
        .await
        .unwrap_or_else(|panic| Err(Error::from_panic(&*panic)))
}

/// What the innermost plugin wraps.
pub(crate) async fn perform(cx: &Context, args: Args) -> Result<Outcome> {
    if cx.is_dry_run() {
        return preview(cx, args).await;
    }
    if let (Some(task), Some(id)) = (&cx.command().task, &cx.options().resume_task) {
        return task::wait(cx, task, &args, id).await;
    }
    let definition = &cx.loaded().definition;
    let outcome = match &definition.action {
        Action::Route => route::run(cx, &args).await?,
        Action::Handler { run, .. } => run(definition.fields(args.clone()), cx.clone()).await?,
    };
    match &cx.command().task {
        Some(task) => task::follow(cx, task, &args, outcome).await,
        None => fetch_pages(cx, args, outcome).await,
    }
}

async fn fetch_pages(cx: &Context, args: Args, outcome: Outcome) -> Result<Outcome> {
    let Payload::Pages(pager) = outcome.payload else { return Ok(outcome) };
    let (pager, options) = (pager.obeying_flags()?, cx.options());
    let own = cx.clone();
    let again = move |flags: &[(Flag, String)]| again::command_line(&own, &args, flags);
    let payload = if options.wants_records {
        Payload::Stream(pager.stream(again).map_ok(Record::from).boxed())
    } else {
        let is_one_page = [Flag::AllPages, Flag::MaxItems, Flag::NextToken]
            .iter()
            .all(|it| !options.flags.contains_key(it));
        match pager.collect(again).await? {
            (_, Some(body)) if is_one_page && options.output_file.is_some() => {
                Payload::File(Download::new("application/json", body.as_str()))
            }
            (items, _) => Payload::Json(items),
        }
    };
    Ok(Outcome { payload, meta: outcome.meta })
}

async fn preview(cx: &Context, args: Args) -> Result<Outcome> {
    let mut data = json!({"args": cx.redact_args(&args)});
    let definition = &cx.loaded().definition;
    match &definition.action {
        _ if cx.options().resume_task.is_some() => {}
        Action::Route => route::preview(cx, &args).await?,
        Action::Handler { preview, .. } => {
            let mut preview = preview(definition.fields(args), cx.clone()).await?;
            cx.redact_value(&mut preview);
            if !preview.is_null() {
                data["preview"] = preview;
            }
        }
    }
    let mut requests = std::mem::take(&mut cx.state().previews);
    if requests.len() > 1 || cx.command().piped_param().is_some() {
        data["requests"] = requests.into();
    } else if let Some(request) = requests.pop() {
        data["request"] = request;
    }
    Outcome::json(&data)
}
