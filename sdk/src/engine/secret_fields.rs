//! Keeps secret fields out of a result, and their mask out of a request.
//!
//! A result is masked before any sink has it, so no format, filter or front end can show a secret.

use serde_json::Value;

use crate::base::secrets::REDACTED;
use crate::base::{Error, Json, Result};
use crate::call::mask::Mask;
use crate::call::reply::Payload;
use crate::call::sensitive::{drop_undeclared, each_secret};
use crate::call::validate::Input;
use crate::call::{Context, Outcome};
use crate::manifest::Flag;

/// Refuses a call that would show a secret to a model, or might lose one.
pub(super) fn check_call(cx: &Context) -> Result<()> {
    let serves_mcp = || cx.app().registry.is_builtin(&cx.command().name, "mcp serve");
    if cx.options().reveals && (cx.caller().is_confined() || serves_mcp()) {
        let message = format!("{} does not work over MCP", cx.flag_name(Flag::Reveal));
        return Err(Error::policy("access_denied", message));
    }
    match cx.loaded().undeclared_secret() {
        Some(mistake) => Err(Error::contract(format!("`{}`: {mistake}", cx.command().name))),
        None => Ok(()),
    }
}

/// A handler that has called the command gets the true values, and its own type decides.
pub(super) fn mask(cx: &Context, mut outcome: Outcome) -> Result<Outcome> {
    let is_for_caller = cx.parent().is_none() && !cx.is_dry_run();
    let Some(mask) = cx.mask().filter(|_| is_for_caller) else { return Ok(outcome) };
    let pointers = cx.command().route.as_ref().map(|route| &route.meta);
    for (key, value) in outcome.meta.iter_mut() {
        let pointer = pointers.and_then(|pointers| pointers.get(key));
        let is_secret = pointer.map_or_else(|| mask.has_name(key), |pointer| mask.is_at(pointer));
        *value = if is_secret { Mask::apply_to_all(value) } else { mask.apply_by_name(value) };
    }
    // A list is done in one pass, and not item by item.
    if let Payload::Json(data) = &mut outcome.payload {
        *data = mask.apply(data);
        return Ok(outcome);
    }
    outcome.map(move |data| Ok(mask.apply(&data)))
}

/// What a handler shows of a dry run. It has issued nothing, so there is nothing to lose.
pub(super) fn mask_preview(cx: &Context, preview: Json) -> Json {
    if cx.command().secrets.is_none() || cx.options().reveals {
        return preview;
    }
    let mut names = cx.command().marked_fields(&cx.loaded().types);
    names.extend(cx.command().secret_fields.iter().cloned());
    Mask::of_names(names).apply_by_name(&preview)
}

/// Reading a record and writing it back must not put the mask in a secret's place. That place is
/// an argument or a field that is secret by its type, or has the name of any command's secret field.
pub(super) fn refuse_mask(cx: &Context, input: &Input) -> Result<()> {
    let types = &cx.loaded().types;
    for (name, value) in input.args.iter().filter(|(_, value)| holds_mask(value)) {
        let param = cx.command().param(name);
        let mut sent = value.clone();
        let mut is_misplaced = false;
        if let Some(param) = param {
            if param.piped {
                drop_undeclared(param, &mut sent, types);
            }
            each_secret(param, &mut sent, types, &mut |secret| is_misplaced |= holds_mask(secret));
        }
        let mask = &cx.secrets_of_cli()?.mask;
        let wire_name = param.map_or(name.as_str(), |param| param.wire_name());
        let is_named = mask.has_name(name) || mask.is_at(wire_name);
        if is_misplaced || (is_named && holds_mask(&sent)) || has_mask_in_field(&sent, mask) {
            let spelling = param.map_or_else(|| name.clone(), |param| input.spelling(param));
            let complaint = format!("has the mask {REDACTED} in place of a secret");
            return Err(Error::bad_argument(spelling, complaint)
                .hint("Leave that field out, or give its true value"));
        }
    }
    Ok(())
}

fn holds_mask(value: &Value) -> bool {
    match value {
        Value::String(text) => text == REDACTED,
        Value::Array(items) => items.iter().any(holds_mask),
        Value::Object(fields) => fields.values().any(holds_mask),
        _ => false,
    }
}

fn has_mask_in_field(value: &Value, mask: &Mask) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| has_mask_in_field(item, mask)),
        Value::Object(fields) => fields.iter().any(|(key, field)| {
            if mask.has_name(key) { holds_mask(field) } else { has_mask_in_field(field, mask) }
        }),
        _ => false,
    }
}
