//! What a call must pass before any plugin or handler runs, and so before anything is sent.

use agent_cli_codegen::text::placeholders;
use serde_json::Value;

use super::route;
use crate::base::{Error, Result};
use crate::call::validate::{Given, Problem};
use crate::call::{Args, Context};
use crate::manifest::{Effect, Idempotency, Param, Returns};
use crate::transport::Body;

pub(super) fn validate(cx: &Context, given: &mut Given) -> Result<()> {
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
    given.verdict(|| cx.loaded().usage_hint(cx.name()))
}

/// Finds what only building the command's value and its requests can, and settles the effect.
pub(super) fn rehearse(cx: &Context, args: &Args) -> Result<()> {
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
pub(super) fn respell(mut error: Error, given: &Given) -> Error {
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

pub(super) fn confirm(cx: &Context) -> Result<()> {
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
    let answer = crate::present::ask(cx, &format!("{} Go ahead? [y/N] ", command.summary), false)?;
    match answer.to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(refusal("was not confirmed")),
    }
}
