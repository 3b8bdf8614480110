//! What a call must pass before any plugin or handler runs, and so before anything is sent.

use agent_cli_codegen::text::shorten;
use serde_json::Value;

use super::negotiate::gives_address;
use super::{from_settings, route, task, uploads};
use super::{policy, secret_fields};
use crate::base::text::nearest;
use crate::base::{Error, Result};
use crate::call::sensitive::each_secret;
use crate::call::validate::{Input, Problem, Relations};
use crate::call::{Args, Context};
use crate::client::Hooks;
use crate::host::Caller;
use crate::manifest::{Effect, Flag, Idempotency, Location, Param, Returns, Surface};
use crate::transport::parse_address;

/// Holds for every front end, whatever it has checked itself. A handler may call any command.
pub(super) fn require_surface(cx: &Context) -> Result<()> {
    if cx.parent().is_some() {
        return Ok(());
    }
    let surface = if matches!(cx.caller(), Caller::LocalTool | Caller::RemoteTool) {
        Surface::Mcp
    } else if cx.options().is_from_sdk {
        Surface::Sdk
    } else {
        Surface::Cli
    };
    cx.loaded().require_on(surface)
}

/// The arguments, valid and with their defaults. This also settles the call's effect.
pub(super) fn admit(cx: &Context, mut input: Input) -> Result<Args> {
    policy::check_call(cx)?;
    secret_fields::check_call(cx)?;
    let has_reader = cx.app().plugins.iter().any(|it| it.plugin.reads_args());
    input.unpack_lists(cx.loaded(), has_reader || cx.is_dry_run());
    input.arrange(cx.loaded());
    conceal_and_warn(cx, &mut input);
    let relations = Relations::of(cx.command(), &input);
    from_settings::fill(cx, &mut input)?;
    check_relations(cx, &relations, &mut input);
    ask_for_missing(cx, &mut input)?;
    validate(cx, &mut input)?;
    warn_of_commas(cx, &input);
    secret_fields::refuse_mask(cx, &input)?;
    cx.settle_digits(std::mem::take(&mut input.digits));
    cx.settings().callers_choice()?;
    check_headers(cx)?;
    rehearse(cx, &input.args).map_err(|error| input.respell(error))?;
    policy::check_effect(cx)?;
    stay_within_parent(cx)?;
    warn_of_own_server(cx);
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

/// Many programs split `--tag a,b`. Here it is one item, since an item may have a comma.
fn warn_of_commas(cx: &Context, input: &Input) {
    if cx.caller() != Caller::Person || !input.on_command_line {
        return;
    }
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-.:".contains(c))
    };
    for param in cx.command().params.iter().filter(|it| !it.is_sent_as_text()) {
        let spelling = input.spellings.get(&param.name).filter(|it| **it == param.spelling());
        if let Some(flag) = spelling.filter(|_| param.position.is_none())
            && let Some(Value::Array(items)) = input.args.get(&param.name)
            && let [Value::String(item)] = items.as_slice()
            && item.contains(',')
            && item.split(',').all(is_word)
        {
            let message = format!("{flag} is not split at commas. Repeat it for each value");
            cx.notice("one_item", message);
        }
    }
}

fn check_relations(cx: &Context, relations: &Relations<'_>, input: &mut Input) {
    if !cx.options().no_validate && cx.options().resume_task.is_none() {
        relations.check(input);
    }
}

/// Asks a person for each required argument that is missing. Whatever is left is for `validate`.
fn ask_for_missing(cx: &Context, input: &mut Input) -> Result<()> {
    // What a handler leaves out of `cx.call` is its author's mistake.
    if !cx.is_interactive() || cx.parent().is_some() || !missing_flags(cx).is_empty() {
        return Ok(());
    }
    let strictness = cx.options().strictness();
    while let Some(param) = input.next_to_ask(cx.loaded(), strictness, |it| is_needed(cx, it)) {
        let Some(answer) = cx.ask_for(param)? else { break };
        input.set(&param.name, answer.value, &answer.text);
        input.spellings.insert(param.name.clone(), param.spelling());
        input.arrange(cx.loaded());
        check_relations(cx, &Relations::of(cx.command(), input).set_off_by(param), input);
    }
    Ok(())
}

/// Resuming a task starts nothing, so it needs only what a poll does.
fn is_needed(cx: &Context, param: &Param) -> bool {
    let resumed = cx.command().task.as_ref().filter(|_| cx.options().resume_task.is_some());
    resumed.is_none_or(|task| task::is_needed_to_poll(task, param))
}

/// The framework flags that the command cannot do without.
fn missing_flags(cx: &Context) -> Vec<Problem> {
    let command = cx.command();
    let options = cx.options();
    let mut problems = Vec::new();
    if options.dry_run || options.resume_task.is_some() {
        return problems;
    }
    if command.idempotency == Some(Idempotency::Required) && options.idempotency_key.is_none() {
        let hint = "Pass --idempotency-key with a new unique value, and the same one if you retry";
        problems.push(Problem::missing("--idempotency-key").hint(hint));
    }
    let needs_file = command.returns == Returns::File && !gives_address(command);
    if needs_file && options.output_file.is_none() {
        problems.push(Problem::missing("--output-file"));
    }
    problems
}

fn validate(cx: &Context, input: &mut Input) -> Result<()> {
    let options = cx.options();
    if !options.no_validate {
        for name in input.leave_stored_files(cx.loaded(), || cx.base().ok()) {
            cx.notice("file_not_sent", format!("`{name}` names no local file, so it is not sent"));
        }
    }
    let files = input.check(cx.loaded(), options.strictness(), |it| is_needed(cx, it));
    uploads::check(cx, &files, input)?;
    input.problems.append(&mut missing_flags(cx));
    from_settings::offer(cx, input);
    let verdict = input.verdict(|| cx.loaded().usage_hint(cx.app().program(), cx.caller()));
    verdict.map_err(|error| with_way_round(cx, input, error))?;
    if !options.no_validate {
        warn_of_undeclared_keys(cx, &input.args);
    }
    Ok(())
}

/// A document may be stricter than its API, so the refusal of an imported command says how to go on.
fn with_way_round(cx: &Context, input: &Input, error: Error) -> Error {
    let command = cx.command();
    let flag = Flag::NoValidate;
    if !input.server_might_accept || !flag.is_shown_for(command) {
        return error;
    }
    let option = if cx.caller().is_tool() {
        format!("`{}`", flag.name().replace('-', "_"))
    } else {
        format!("--{}", flag.name_for(command))
    };
    let hint = error.get_hint().unwrap_or_default().to_owned();
    error.hint(format!(
        "{hint}\nIf the API takes this although its description does not, pass {option}"
    ))
}

/// Most servers ignore a key that they do not know, so nothing else would show a typo.
fn warn_of_undeclared_keys(cx: &Context, args: &Args) {
    const MOST_NAMED: usize = 10;

    let command = cx.command();
    let undeclared = args.keys().filter(|key| command.param(key).is_none());
    let fields = command.params.iter().filter(|it| it.location == Some(Location::Body));
    if fields.clone().next().is_none() {
        return;
    }
    let absent = fields.map(|it| &it.name).filter(|name| !args.contains_key(*name));
    let describe = |key: &String| match nearest(key, absent.clone()) {
        Some(name) => format!("`{}` (did you mean `{name}`?)", shorten(key, 100)),
        None => format!("`{}`", shorten(key, 100)),
    };
    let named: Vec<_> = undeclared.take(MOST_NAMED).map(describe).collect();
    if !named.is_empty() {
        let message =
            format!("Sent, although the API's description lacks it: {}", named.join(", "));
        cx.notice("undeclared_key", message);
    }
}

/// `--header` is refused where it would be left out.
fn check_headers(cx: &Context) -> Result<()> {
    if cx.options().headers.is_none() {
        return Ok(());
    }
    cx.extra_headers()?;
    let server = cx.command().route.as_ref().and_then(|route| route.server.as_ref()?.parse().ok());
    let is_typed_here = cx.parent().is_none() && !cx.caller().is_tool();
    if is_typed_here && server.is_some_and(|server| !cx.client().trusts(&server)) {
        let complaint = "goes only to the API's origin, and this command has another server";
        return Err(Error::bad_argument(cx.flag_name(Flag::Header), complaint));
    }
    Ok(())
}

/// Finds what only building the command's value and its requests can.
fn rehearse(cx: &Context, args: &Args) -> Result<()> {
    if cx.options().resume_task.is_some() {
        cx.narrow_effect(Effect::Read);
        return Ok(());
    }
    let definition = &cx.loaded().definition;
    if let Some(typed) = definition.typed.as_ref().filter(|_| !cx.options().no_validate) {
        cx.narrow_effect(typed.effect_of(&definition.fields(args, cx.digits()))?);
    }
    route::plans(cx, args).try_for_each(|(_, plan)| plan.request(&cx.client()).map(drop))
}

/// Whoever points a CLI at staging expects every command to go there.
fn warn_of_own_server(cx: &Context) {
    let route = cx.command().route.as_ref();
    let Some(Ok(own)) = route.and_then(|it| it.server.as_deref()).map(parse_address) else {
        return;
    };
    let usual = cx.app().about.base_url.as_deref().and_then(|url| parse_address(url).ok());
    if let (Some(usual), Ok(base)) = (usual, cx.base())
        && base.origin() != usual.origin()
        && base.origin() != own.origin()
    {
        let name = &cx.command().name;
        cx.notice("own_server", format!("`{name}` goes to {own}, and not to the base URL"));
    }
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
