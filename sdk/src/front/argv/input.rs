//! Arguments that come as JSON: `--input`, `--input-file`, stdin, and records from a pipe.

use serde_json::Value;

use crate::base::json::{parse_input, parse_input_sequence};
use crate::base::{Error, Result};
use crate::call::Context;
use crate::call::validate::{Given, Problem};
use crate::manifest::Flag;

/// Adds them to `given`. stdin is read only if a flag or the command asks, and never a terminal's
/// unasked.
pub(super) fn gather(cx: &Context, given: &mut Given) -> Result<()> {
    let (command, flags) = (cx.command(), &cx.options().flags);
    let (inline, file) = (flags.get(&Flag::Input), flags.get(&Flag::InputFile));
    // Resuming a task starts nothing, so it needs no input.
    let has_stdin = !cx.host().terminal.stdin
        && file.is_none_or(|path| path != "-")
        && !flags.contains_key(&Flag::ResumeTask);
    match (inline, file) {
        (Some(_), Some(_)) => {
            return Err(
                Error::invalid("--input and --input-file exclude each other").param("--input-file")
            );
        }
        (Some(text), None) => merge(cx, given, "--input", text)?,
        (None, Some(path)) => {
            let text = cx.read_text(path).map_err(|error| error.param("--input-file"))?;
            merge(cx, given, "--input-file", &text)?;
        }
        (None, None) if command.stdin_json && has_stdin && given.spellings.is_empty() => {
            let text = cx.read_text("-")?;
            return if text.trim().is_empty() { Ok(()) } else { merge(cx, given, "stdin", &text) };
        }
        (None, None) => {}
    }
    let is_given = |name| given.args.contains_key(name) || given.spellings.contains_key(name);
    if let Some(param) = command.piped_param()
        && has_stdin
        && !is_given(&param.name)
    {
        given.args.insert(param.name.clone(), records(cx)?.into());
        given.spellings.insert(param.name.clone(), "stdin".to_owned());
    }
    Ok(())
}

fn merge(cx: &Context, given: &mut Given, source: &str, text: &str) -> Result<()> {
    let refuse = |complaint: String| {
        let hint =
            format!("`{} {} --input-example` prints valid input", cx.name(), cx.command().name);
        Error::invalid(format!("{source} {complaint}")).hint(hint).param(source)
    };
    let parsed =
        parse_input(text, cx.limits()).map_err(|cause| refuse(format!("is not valid: {cause}")))?;
    let Value::Object(args) = parsed else {
        return Err(refuse("must be one JSON object".to_owned()));
    };
    given.on_command_line = false;
    for (name, value) in args {
        match given.spellings.get(&name) {
            Some(flag) => {
                given.problems.push(Problem::invalid(flag, format!("is also given in {source}")))
            }
            None => {
                given.args.insert(name, value);
            }
        }
    }
    Ok(())
}

/// The records in envelopes, in arrays, or one to a line.
fn records(cx: &Context) -> Result<Vec<Value>> {
    let refuse = |complaint: &str| Error::invalid(format!("stdin {complaint}")).param("stdin");
    let values = parse_input_sequence(&cx.read_text("-")?, cx.limits());
    let values = values.map_err(|cause| refuse(&format!("is not valid: {cause}")))?;
    if values.is_empty() {
        return Err(Error::validation(
            "missing_required",
            "stdin is empty; the command before this may have failed",
        )
        .hint("Pipe in an envelope or NDJSON")
        .param("stdin"));
    }
    let mut records = Vec::new();
    for mut value in values {
        if value["ok"] == false && value["error"]["type"].is_string() {
            return Err(refuse("holds the error of an earlier command"));
        }
        if value["notice"]["type"].is_string() || (value["dry_run"] == true && value["ok"] == true)
        {
            return Err(refuse("holds a notice or a preview, not records"));
        }
        if value["ok"] == true && value["source"].is_string() && value.get("data").is_some() {
            let is_partial = value["meta"]["pagination"]["complete"] == false;
            if is_partial && !cx.options().flags.contains_key(&Flag::AllowPartial) {
                return Err(refuse("holds only part of a list").hint(
                    "Pass --all-pages to the command before this, or --allow-partial to this one",
                ));
            }
            value = value["data"].take();
        }
        match value {
            Value::Array(mut items) => records.append(&mut items),
            record => records.push(record),
        }
    }
    Ok(records)
}
