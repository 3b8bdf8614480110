//! Command lines for hints, quoted so that they run as they stand.

use agent_cli_codegen::text::plain;
use serde_json::Value;

use crate::call::{Args, Context};
use crate::manifest::Flag;
use crate::schema::Kind;

/// The running command with these arguments, its own framework flags, and `changes` to those.
pub(super) fn command_line(cx: &Context, args: &Args, changes: &[(Flag, String)]) -> String {
    let mut words = vec![cx.name().to_owned(), cx.command().name.clone()];
    let mut as_json = Args::new();
    for (name, value) in cx.redact_args(args) {
        let Some(param) =
            cx.command().param(&name).filter(|it| it.default.as_ref() != Some(&value))
        else {
            continue;
        };
        // Only where the schema makes the text convert back to the same value.
        match (&cx.loaded().types.resolve(&param.schema).kind, &value) {
            (Kind::Any | Kind::Union(_), _)
            | (_, Value::Null | Value::Array(_) | Value::Object(_)) => {
                as_json.insert(name, value);
            }
            (Kind::Boolean, _) => words.push(format!("--{}={value}", param.flag)),
            _ => words.push(option(&param.flag, &plain(&value))),
        }
    }
    let mut flags = cx.options().flags.clone();
    flags.retain(|flag, _| !matches!(flag, Flag::Input | Flag::InputFile));
    flags.extend((!as_json.is_empty()).then(|| (Flag::Input, Value::from(as_json).to_string())));
    flags.extend(changes.iter().cloned());
    if flags.contains_key(&Flag::ResumeTask) {
        flags.retain(|flag, _| !matches!(flag, Flag::Await | Flag::Yes | Flag::IdempotencyKey));
    }
    words.extend(flags.iter().map(|(flag, value)| match flag.value_name() {
        Some(_) => option(flag.name(), value),
        None => flag.to_string(),
    }));
    words.join(" ")
}

fn option(flag: &str, value: &str) -> String {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{flag}{separator}{}", crate::base::quote(value))
}
