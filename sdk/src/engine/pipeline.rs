//! The steps of every call, whatever way it came in.

use std::sync::OnceLock;

use futures_util::FutureExt;
use serde_json::{Map, json};

use super::{Sink, confirm, gates, gather, list, route, secret_fields, task};
use crate::base::{Error, Json, Result, cut_marks};
use crate::call::command::{Action, Role};
use crate::call::context::Report;
use crate::call::plugin::NextCommand;
use crate::call::reply::Payload;
use crate::call::validate::{Input, example};
use crate::call::{Args, Context, Outcome};
use crate::manifest::{Effect, Returns};

pub(super) async fn run<S: Sink>(cx: &Context, input: Input, mut sink: S) -> Result<S::Delivered> {
    gates::require_surface(cx)?;
    if cx.options().describes_input() {
        return sink.deliver(cx, describe_input(cx)?).await;
    }
    refuse_cut_values(cx, &input.args)?;
    let args = gates::admit(cx, input)?;
    // A person is asked while there is no file to clean up.
    // A program hears of a bad path first, so that it need not ask its user twice.
    if cx.is_interactive() {
        confirm::require(cx, &args)?;
    }
    if has_something_to_lose(cx) {
        cx.host().signals.catch();
    }
    let report = |error: &Error| confirm::report_refusal(cx, &args, error);
    sink.open(cx).inspect_err(report)?;
    if !cx.is_interactive() {
        confirm::require(cx, &args).inspect_err(report)?;
    }
    let outcome = through_plugins(cx, args).await?;
    let outcome = gather::as_declared(cx, outcome).await?;
    // Before the result, which can then carry a notice of failure. A stream or a file may still be
    // coming from what is to be cleaned up.
    if matches!(outcome.payload, Payload::Json(_) | Payload::Text(_)) {
        cx.run_cleanups(Report::InNotice).await;
    }
    sink.deliver(cx, outcome).await
}

fn refuse_cut_values(cx: &Context, args: &Args) -> Result<()> {
    if cx.command().effect == Effect::Read {
        return Ok(());
    }
    let mut args = args.iter();
    let cut = args.find(|(name, value)| *name == cut_marks::KEY || cut_marks::is_marked(value));
    cut.map_or(Ok(()), |(name, _)| Err(cut_marks::refusal(name)))
}

/// Whether a signal would leave behind a write, a task, a file or lines that look complete.
fn has_something_to_lose(cx: &Context) -> bool {
    let options = cx.options();
    let streams = options.streams_lists || cx.command().may_stream();
    let writes = cx.allowed_effect() > Effect::Read || options.output_file.is_some();
    writes || streams || options.resume_task.is_some()
}

fn describe_input(cx: &Context) -> Result<Outcome> {
    let types = &cx.loaded().types;
    let mut description = Map::new();
    if cx.options().input_schema {
        description.insert("schema".to_owned(), types.document(&cx.command().input()));
    }
    if cx.options().input_example {
        description.insert("example".to_owned(), json!(example(cx.command(), types)));
    }
    Outcome::json(&description)
}

async fn through_plugins(cx: &Context, args: Args) -> Result<Outcome> {
    // A plugin may make a new outcome from the data. One page must not then look like a whole list.
    let pagination = OnceLock::new();
    let innermost = |args| {
        let performed = perform(cx, args).inspect(|outcome| {
            if let Ok(Outcome { pagination: Some(found), .. }) = outcome {
                pagination.get_or_init(|| found.clone());
            }
        });
        performed.boxed()
    };
    let outcome = NextCommand::new(cx, &innermost).run(args).await?;
    let mut outcome = secret_fields::mask(cx, outcome)?;
    outcome.pagination = pagination.get().cloned();
    if let Payload::Raw(body) = outcome.payload {
        outcome.payload = Box::pin(body.settle(cx)).await?;
    }
    Ok(outcome)
}

/// A future has room for its largest branch, and each call would allocate and copy that. So the
/// large ones that few calls take are boxed.
async fn perform(cx: &Context, args: Args) -> Result<Outcome> {
    if cx.is_dry_run() && cx.loaded().role != Role::Batch {
        return Box::pin(preview(cx, args)).await;
    }
    if let (Some(task), Some(id)) = (&cx.command().task, &cx.options().resume_task) {
        return Box::pin(task::wait(cx, task, &args, id, None)).await;
    }
    let options = cx.options();
    let gives_data = cx.command().returns_for(&args) == Returns::Json
        && (options.awaits || options.output_file.is_none());
    if let Some(task) = cx.command().task.as_ref().filter(|task| task.location && gives_data) {
        return Box::pin(task::start_and_follow(cx, task, &args)).await;
    }
    let definition = &cx.loaded().definition;
    let outcome = match &definition.action {
        Action::Route => route::run(cx, &args).await?,
        Action::Handler { run, .. } => {
            run(definition.fields(&args, cx.digits()), cx.clone()).await?
        }
    };
    if let Some(task) = cx.command().task.as_ref().filter(|task| !task.location) {
        return Box::pin(task::follow(cx, task, &args, outcome)).await;
    }
    list::fetch(cx, args, outcome).await
}

async fn preview(cx: &Context, args: Args) -> Result<Outcome> {
    let mut data = vec![("args", cx.shown_args(&args))];
    // Resuming a task starts nothing, so there is nothing more to show.
    if cx.options().resume_task.is_some() {
        return Ok(Json::object(data).into());
    }
    let definition = &cx.loaded().definition;
    let mut requests = match &definition.action {
        Action::Route => route::preview(cx, &args).await?,
        Action::Handler { preview, .. } => {
            let preview = preview(definition.fields(&args, cx.digits()), cx.clone()).await?;
            if !preview.is_null() {
                let preview = secret_fields::mask_preview(cx, preview.into());
                data.push(("preview", cx.secrets().redact_json(&preview)));
            }
            cx.take_previews()
        }
    };
    if requests.len() > 1 || cx.command().piped_param().is_some() {
        data.push(("requests", Json::array(requests)));
    } else if let Some(request) = requests.pop() {
        data.push(("request", request));
    }
    Ok(Json::object(data).into())
}
