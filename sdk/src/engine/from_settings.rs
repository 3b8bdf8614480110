//! Fills the arguments that a caller has left to a setting.

use crate::base::{Error, Result};
use crate::call::Context;
use crate::call::convert::convert;
use crate::call::validate::{Input, Problem};
use crate::host::Source;

/// Gives each argument that is left out the value of its setting, if that has one.
pub(super) fn fill(cx: &Context, input: &mut Input) -> Result<()> {
    for param in &cx.command().params {
        let Some(key) = &param.setting else { continue };
        cx.client().api.manifest.check_argument_setting(key).map_err(Error::contract)?;
        // One that was typed but did not convert has only a spelling.
        if input.args.contains_key(&param.name) || input.spellings.contains_key(&param.name) {
            continue;
        }
        let Some((text, source)) = cx.settings().setting(key)? else {
            // Otherwise a mistyped profile would look like a missing argument.
            if param.required && !cx.command().local {
                cx.base()?;
            }
            continue;
        };
        let spelling = match source {
            Source::Profile => format!("setting {key}"),
            Source::EnvFile | Source::Exported => cx.env_name(key),
        };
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
