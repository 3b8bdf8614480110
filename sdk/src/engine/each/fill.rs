//! Which arguments a record fills, and with what.
//!
//! A record is often a server's whole answer. So it fills only what the command cannot run without,
//! and never switches on an option or names a local file.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use crate::base::json::parse_input;
use crate::base::{Error, Json, Result};
use crate::call::Context;
use crate::call::convert::convert;
use crate::call::validate::{Checker, Input};
use crate::client::names_file;
use crate::manifest::{Effect, Flag, Location, Param};

/// The arguments of the command line, which win over those of any record.
pub(super) struct Template {
    given: Input,
    has_warned: AtomicBool,
}

impl Template {
    pub(super) fn new(cx: &Context, mut given: Input) -> Result<Self> {
        let command = cx.command();
        let refusal = |complaint: String| Error::bad_argument(cx.flag_name(Flag::Each), complaint);
        if let Some(piped) = command.piped_param() {
            if is_given(&given, piped) {
                return Err(refusal(format!(
                    "takes its records from stdin, not {}",
                    piped.spelling()
                )));
            }
            given.spellings.insert(piped.name.clone(), "stdin".to_owned());
        } else if !command.params.iter().any(is_fillable) {
            let complaint =
                format!("fills only required arguments, and `{}` has none", command.name);
            return Err(offering_batch(cx, refusal(complaint)));
        }
        // What is still missing then is a key of the record.
        given.on_command_line = false;
        Ok(Self { given, has_warned: AtomicBool::new(false) })
    }

    /// The arguments that `record` fills, as an object in the command's own order.
    pub(super) fn fields_of(&self, cx: &Context, record: &Json) -> Result<Json> {
        if let Some(piped) = cx.command().piped_param() {
            return Ok(Json::object([(&piped.name, Json::array([record.clone()]))]));
        }
        if !record.is_object() {
            let error = Error::bad_argument("stdin", "holds a record that is not an object");
            return Err(error.hint("Pipe in objects whose keys name the command's arguments"));
        }
        let keys = record.fields();
        let mut fields = Vec::new();
        for param in cx.command().params.iter().filter(|param| !is_given(&self.given, param)) {
            let Some(value) = value_for(cx, param, &keys)? else { continue };
            if is_fillable(param) {
                refuse_local_file(cx, param, value)?;
                fields.push((&param.name, value.clone()));
            } else {
                self.warn_of_unused(cx, param);
            }
        }
        if fields.is_empty() {
            self.require_nothing_to_fill(cx)?;
        }
        Ok(Json::object(fields))
    }

    /// A record that fills nothing has other keys than the caller thinks. With a setting in their
    /// place, the same call would be made for each record.
    fn require_nothing_to_fill(&self, cx: &Context) -> Result<()> {
        let params = cx.command().params.iter();
        let open = params.filter(|param| is_fillable(param) && !is_given(&self.given, param));
        let keys: Vec<_> = open.map(|param| format!("`{}`", param.name)).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let message = format!("A record on stdin has no key {}", keys.join(" or "));
        let hint =
            "Name its keys after the command's arguments, as with --jq on the command before";
        Err(Error::validation("missing_required", message).hint(hint).param("stdin"))
    }

    /// All the arguments of the call for a record with these `fields`.
    pub(super) fn filled(&self, cx: &Context, fields: &Json) -> Result<Input> {
        let mut input = self.given.clone();
        for (name, written) in fields.fields() {
            let value = argument(cx, &name, &written)?;
            input.set(&name, value, &written.plain());
        }
        Ok(input)
    }

    /// Whoever pipes records into a write may well expect all their fields to be sent.
    fn warn_of_unused(&self, cx: &Context, param: &Param) {
        if cx.command().effect == Effect::Write && !self.has_warned.swap(true, Ordering::Relaxed) {
            let message = format!(
                "A record fills only required arguments, so its `{}` is not sent",
                param.name
            );
            cx.notice("unused_field", message);
        }
    }
}

fn is_fillable(param: &Param) -> bool {
    param.required || param.location == Some(Location::Path)
}

/// One that was typed but did not convert has only a spelling.
fn is_given(input: &Input, param: &Param) -> bool {
    input.args.contains_key(&param.name) || input.spellings.contains_key(&param.name)
}

/// The value under the argument's name, or else under the name that the API has for it.
fn value_for<'a>(
    cx: &Context,
    param: &Param,
    keys: &'a [(String, Json)],
) -> Result<Option<&'a Json>> {
    let is_own_key = |key: &str| keys.iter().any(|(name, _)| name == key);
    let is_renamed = !is_own_key(&param.name) && cx.command().param(param.wire_name()).is_none();
    let key = if is_renamed { param.wire_name() } else { &param.name };
    let mut values = keys.iter().filter(|(name, _)| name == key).map(|(_, value)| value);
    let first = values.next();
    if values.next().is_some() {
        return Err(Error::bad_argument(key, "is given twice"));
    }
    Ok(first)
}

/// The value of the argument `name`. One API's ID is a number where another's is text, so either
/// stands for what a flag would.
fn argument(cx: &Context, name: &str, written: &Json) -> Result<Value> {
    let types = &cx.loaded().types;
    let parsed = parse_input(written.as_str(), cx.limits())
        .map_err(|cause| Error::bad_argument(name, format!("is not valid: {cause}")));
    let Some(param) = cx.command().param(name) else { return parsed };
    let is_kept = match &parsed {
        Ok(value @ (Value::Number(_) | Value::String(_))) => {
            Checker::accepts(types, &mut value.clone(), &param.schema)
        }
        Ok(_) => true,
        // An integer that is too long for 64 bits may still do as text.
        Err(_) => written.is_container(),
    };
    if is_kept {
        return parsed;
    }
    convert(&written.plain(), &param.schema, types, cx.limits()).or(parsed)
}

/// Or a server could have any local file sent to it.
fn refuse_local_file(cx: &Context, param: &Param, value: &Json) -> Result<()> {
    let is_path = |item: &Json| names_file(param, &item.plain());
    if !param.takes_files(&cx.loaded().types) || !value.items().iter().any(is_path) {
        return Ok(());
    }
    let complaint = format!("names a file, which a record cannot; pass {}", param.spelling());
    Err(offering_batch(cx, Error::bad_argument(&param.name, complaint)))
}

fn offering_batch(cx: &Context, error: Error) -> Error {
    match cx.builtin("batch") {
        Some(batch) => error.hint(format!("`{batch}` takes any arguments for each call")),
        None => error,
    }
}
