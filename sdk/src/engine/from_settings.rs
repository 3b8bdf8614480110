//! Fills the arguments that a caller has left to a setting.

use crate::base::{Error, Result};
use crate::call::convert::convert;
use crate::call::validate::{Input, Problem};
use crate::call::{Args, Context};
use crate::manifest::Param;

/// Gives each argument that is left out the value of its setting, if that has one.
pub(super) fn fill(cx: &Context, input: &mut Input) -> Result<()> {
    let with_setting = cx.command().params.iter().filter(|param| param.setting.is_some());
    let given = |param: &Param| Some((param.name.clone(), input.args.get(&param.name)?.clone()));
    let typed: Args = with_setting.filter_map(given).collect();
    for param in &cx.command().params {
        let Some(key) = &param.setting else { continue };
        cx.client().api.manifest.check_argument_setting(key).map_err(Error::contract)?;
        // One that was typed but did not convert has only a spelling.
        if input.args.contains_key(&param.name) || input.spellings.contains_key(&param.name) {
            continue;
        }
        if !param.required && input.has_rival_of(param, cx.command()) {
            continue;
        }
        // Two arguments with one setting mean the same thing, so what is typed for one serves both.
        let mut twins = cx.command().params.iter().filter(|it| it.setting == param.setting);
        if let Some(value) = twins.find_map(|twin| typed.get(&twin.name)) {
            input.args.insert(param.name.clone(), value.clone());
            continue;
        }
        let Some((text, source)) = cx.settings().setting(key)? else {
            // Otherwise a mistyped profile would look like a missing argument.
            if param.required && !cx.command().local {
                cx.base()?;
            }
            continue;
        };
        let spelling = cx.setting_origin(key, source);
        match convert(&text, &param.schema, &cx.loaded().types, cx.limits()) {
            Ok(value) => input.set(&param.name, value, &text),
            Err(complaint) => input.problems.push(Problem::invalid(&spelling, complaint)),
        }
        input.spellings.insert(param.name.clone(), spelling);
    }
    Ok(())
}

/// Has each argument that is still missing name the setting that would fill it.
pub(super) fn offer(cx: &Context, input: &mut Input) {
    for param in &cx.command().params {
        let Some(key) = &param.setting else { continue };
        let stored = cx.builtin("config set").map(|set| format!(", or run `{set} {key} VALUE`"));
        let hint = format!("Give it, or set {}{}", cx.env_name(key), stored.unwrap_or_default());
        input.hint_if_missing(param, hint);
    }
}
