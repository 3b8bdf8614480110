//! What a call must pass before any plugin or handler runs, and so before anything is sent.

use super::{route, task};
use crate::base::{Error, Result};
use crate::call::sensitive::each_secret;
use crate::call::validate::{Input, Problem, Strictness};
use crate::call::{Args, Context};
use crate::manifest::{Effect, Idempotency, Param, Returns};
use crate::transport::Body;

/// The arguments, valid and with their defaults. This also settles the call's effect.
pub(super) fn admit(cx: &Context, mut input: Input) -> Result<Args> {
    conceal_and_warn(cx, &mut input);
    validate(cx, &mut input)?;
    cx.profile()?;
    rehearse(cx, &input.args).map_err(|error| input.respell(error))?;
    stay_within_parent(cx)?;
    Ok(input.args)
}

fn conceal_and_warn(cx: &Context, input: &mut Input) {
    let command = cx.command();
    if let Some(advice) = &command.deprecated {
        cx.notice("deprecated", format!("`{}` is deprecated: {advice}", command.name));
    }
    for param in &command.params {
        let Some(value) = input.args.get_mut(&param.name) else { continue };
        each_secret(param, value, &cx.loaded().types, &mut |secret| {
            cx.secrets().conceal_value(secret)
        });
        if let Some(advice) = &param.deprecated {
            cx.notice("deprecated", format!("{} is deprecated: {advice}", input.spelling(param)));
        }
    }
}

fn validate(cx: &Context, input: &mut Input) -> Result<()> {
    let command = cx.command();
    let options = cx.options();
    // Resuming starts nothing, so it needs only what a poll does.
    let resumed = command.task.as_ref().filter(|_| options.resume_task.is_some());
    let is_needed = |param: &Param| resumed.is_none_or(|task| task::is_needed_to_poll(task, param));
    let strictness =
        if options.no_validate { Strictness::ServerJudges } else { Strictness::Schema };
    for (spelling, path) in input.check(cx.loaded(), strictness, is_needed) {
        cx.allow_local_files()?;
        if let Err(cause) = Body::check_file(cx.path(&path)) {
            let complaint = format!("names {path}, which cannot be read: {cause}");
            input.problems.push(Problem::invalid(spelling, complaint));
        }
    }
    if !options.dry_run && resumed.is_none() {
        if command.idempotency == Some(Idempotency::Required) && options.idempotency_key.is_none() {
            let hint =
                "Pass --idempotency-key with a new unique value, and the same one if you retry";
            input.problems.push(Problem::missing("--idempotency-key").hint(hint));
        }
        if command.returns == Returns::File && options.output_file.is_none() {
            input.problems.push(Problem::missing("--output-file"));
        }
    }
    input.verdict(|| cx.loaded().usage_hint(cx.app().program()))
}

/// Finds what only building the command's value and its requests can.
fn rehearse(cx: &Context, args: &Args) -> Result<()> {
    if cx.options().resume_task.is_some() {
        cx.narrow_effect(Effect::Read);
        return Ok(());
    }
    let definition = &cx.loaded().definition;
    if let Some(typed) = definition.typed.as_ref().filter(|_| !cx.options().no_validate) {
        cx.narrow_effect((typed.effect)(&definition.fields(args.clone()))?);
    }
    route::plans(cx, args).try_for_each(|(_, plan)| plan.request(&cx.client()).map(drop))
}

/// A command cannot do through another what it may not do itself.
fn stay_within_parent(cx: &Context) -> Result<()> {
    let Some(allowed) = cx.parent().map(Context::allowed_effect) else { return Ok(()) };
    if cx.effect() <= allowed {
        return Ok(());
    }
    let message = format!("`{}` goes beyond the effect `{}`", cx.command().name, allowed.as_str());
    Err(Error::contract(message)
        .hint("The CLI's author must declare the effect of the calling command"))
}

pub(super) fn needs_confirmation(cx: &Context) -> bool {
    let was_narrowed_to_read = cx.effect() == Effect::Read && cx.command().effect != Effect::Read;
    let is_risky =
        cx.effect() == Effect::Destructive || (cx.command().confirm && !was_narrowed_to_read);
    is_risky && !cx.is_dry_run()
}

pub(super) fn confirm(cx: &Context) -> Result<()> {
    if !needs_confirmation(cx) || cx.options().yes {
        return Ok(());
    }
    let command = cx.command();
    let refusal = |what: &str| {
        let message = format!("`{}` {what}; nothing was done", command.name);
        Error::confirmation("high_risk_write", message)
    };
    if !cx.is_interactive() {
        let hint = "Ask the user. If they agree, run it again with --yes; --dry-run shows what it would do";
        return Err(refusal("needs confirmation").hint(hint));
    }
    let answer = cx.host().ask(&format!("{} Go ahead? [y/N] ", command.summary))?;
    match answer.to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(refusal("was not confirmed")),
    }
}
