//! The one path of every call, whatever way it came in: validate, write policy, plugins, handler.

mod again;
mod options;
mod route;
mod save;
mod task;

use std::panic::AssertUnwindSafe;

use agent_cli_codegen::text::placeholders;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use serde_json::{Value, json};

pub(crate) use again::usage;
pub(crate) use options::{Flags, Options, PROFILE_RULE, is_profile_name};
pub(crate) use route::reply_to;

use crate::command::Action;
use crate::http::Body;
use crate::manifest::{Effect, Flag, Idempotency, Param, Returns};
use crate::plugin::NextCommand;
use crate::reply::{Payload, Record};
use crate::validate::{Given, Problem};
use crate::{Args, Context, Download, Error, Outcome, Result};

/// Runs a call up to its output. The caller delivers that, and then calls [`Context::finish`].
pub(crate) async fn run(cx: &Context, mut given: Given) -> Result<Outcome> {
    validate(cx, &mut given)?;
    cx.profile()?;
    let args = std::mem::take(&mut given.args);
    rehearse(cx, &args).map_err(|error| respell(error, &given))?;
    let target = save::Target::prepare(cx)?;
    confirm(cx)?;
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

fn validate(cx: &Context, given: &mut Given) -> Result<()> {
    let (command, options) = (cx.command(), cx.options());
    if let Some(advice) = &command.deprecated {
        cx.notice("deprecated", format!("`{}` is deprecated: {advice}", command.name));
    }
    for param in &command.params {
        let Some(value) = given.args.get(&param.name) else { continue };
        if param.sensitive {
            cx.conceal_value(value);
        }
        if let Some(advice) = &param.deprecated {
            cx.notice("deprecated", format!("{} is deprecated: {advice}", given.spelling(param)));
        }
    }
    // Resuming starts nothing, so it needs only what the task's own path does.
    let resumed = command.task.as_ref().filter(|_| options.resume_task.is_some());
    let is_needed = |param: &Param| {
        resumed.is_none_or(|task| placeholders(&task.poll).any(|it| it == param.name))
    };
    for (spelling, path) in given.check(cx.loaded(), is_needed) {
        cx.allow_local_files()?;
        if let Err(cause) = Body::check_file(cx.path(&path)) {
            given.problems.push(Problem::invalid(
                spelling,
                format!("names {path}, which cannot be read: {cause}"),
            ));
        }
    }
    if !options.dry_run && resumed.is_none() {
        if command.idempotency == Some(Idempotency::Required) && options.idempotency_key.is_none() {
            let hint =
                "Pass --idempotency-key with a new unique value, and the same one if you retry";
            given.problems.push(Problem {
                hint: Some(hint.to_owned()),
                ..Problem::missing("--idempotency-key")
            });
        }
        if command.returns == Returns::File && options.output_file.is_none() {
            given.problems.push(Problem::missing("--output-file"));
        }
    }
    given.verdict(|| usage(cx.name(), cx.loaded()))
}

/// Finds what only building the command's value and its requests can, and settles the effect.
fn rehearse(cx: &Context, args: &Args) -> Result<()> {
    if cx.options().resume_task.is_some() {
        cx.state().effect = Effect::Read;
        return Ok(());
    }
    let definition = &cx.loaded().definition;
    if let Some(typed) = &definition.typed {
        let effect = (typed.effect)(&definition.fields(args.clone()))?;
        cx.state().effect = effect.min(cx.command().effect);
    }
    route::plans(cx, args).try_for_each(|(_, plan)| plan.request(cx).map(drop))
}

/// Names the argument in an error as the caller wrote it.
fn respell(mut error: Error, given: &Given) -> Error {
    let Some(name) = error.field("param").and_then(Value::as_str).map(str::to_owned) else {
        return error;
    };
    let spelling = given.spellings.get(&name).unwrap_or(&name);
    error.0.message = match error.0.message.strip_prefix(&format!("{name} ")) {
        Some(complaint) => format!("{spelling} {complaint}"),
        None => format!("{spelling} is invalid: {error}"),
    };
    error.param(spelling)
}

fn confirm(cx: &Context) -> Result<()> {
    let (command, effect) = (cx.command(), cx.effect());
    let was_narrowed_to_read = effect == Effect::Read && command.effect != Effect::Read;
    let is_needed = effect == Effect::Destructive || (command.confirm && !was_narrowed_to_read);
    if !is_needed || cx.options().yes || cx.is_dry_run() {
        return Ok(());
    }
    let refusal = |what: &str| {
        let message = format!("`{}` {what}; nothing was done", command.name);
        Error::confirmation("high_risk_write", message)
    };
    if !cx.is_interactive() {
        let hint = "Ask the user. If they agree, run it again with --yes; --dry-run shows what it would do";
        return Err(refusal("needs confirmation").hint(hint));
    }
    let answer = crate::output::ask(cx, &format!("{} Go ahead? [y/N] ", command.summary), false)?;
    match answer.to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(refusal("was not confirmed")),
    }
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
