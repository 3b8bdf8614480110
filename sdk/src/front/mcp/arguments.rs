//! From the arguments of a tool, however loosely a client types them, to those of a command.

use agent_cli_codegen::text::plain;
use agent_cli_codegen::tools::{Role, Tool};
use serde_json::Value;

use crate::base::error::Field;
use crate::base::json::parse_input;
use crate::base::{Error, Limits, Result};
use crate::call::Args;
use crate::call::command::Loaded;
use crate::call::options::Flags;
use crate::call::validate::Checker;
use crate::front::convert::convert;
use crate::manifest::Flag;

/// What clictl adds for its own use.
const IGNORED_KEYS: [&str; 2] = ["__json", "__raw"];

/// The command's arguments by their names, and the framework flags.
pub(super) fn split(tool: &Tool, arguments: Args) -> Result<(Args, Flags)> {
    let mut args = Args::new();
    let mut flags = Flags::new();
    for (key, value) in arguments {
        let role = tool.inputs.iter().find(|input| input.key == key).map(|input| &input.role);
        match role {
            Some(Role::Param(name)) => {
                args.insert(name.clone(), value);
            }
            Some(Role::Flag(flag)) => {
                flags.extend(flag_value(*flag, &key, &value)?.map(|text| (*flag, text)));
            }
            None if IGNORED_KEYS.contains(&key.as_str()) => {}
            // The validator refuses it, and suggests the nearest name.
            None => {
                args.insert(key, value);
            }
        }
    }
    Ok((args, flags))
}

/// What a command line would have for `flag`, or `None` where it would leave the flag out.
fn flag_value(flag: Flag, key: &str, value: &Value) -> Result<Option<String>> {
    if value.is_null() {
        return Ok(None);
    }
    if flag.value_name().is_some() {
        return Ok(Some(plain(value).into_owned()));
    }
    match &*plain(value) {
        "true" => Ok(Some(String::new())),
        "false" => Ok(None),
        _ => Err(Error::bad_argument(key, "must be true or false")),
    }
}

/// Some clients send every value as a string, and some send `null` for what they leave out.
pub(super) fn typed(mut args: Args, loaded: &Loaded, limits: &Limits) -> Args {
    let (command, types) = (&loaded.definition.command, &loaded.types);
    let updates = command.route.as_ref().is_some_and(|route| route.method.updates());
    for param in &command.params {
        let fits = |value: &Value| Checker::accepts(types, &mut value.clone(), &param.schema);
        match args.get(&param.name) {
            Some(Value::Null) if !updates && !param.required => {
                args.shift_remove(&param.name);
            }
            Some(value @ Value::String(text)) if !fits(value) => {
                let as_json = parse_input(text, limits).ok().filter(|it| it.is_array() && fits(it));
                let converted =
                    as_json.or_else(|| convert(text, &param.schema, types, limits).ok());
                args.extend(converted.map(|value| (param.name.clone(), value)));
            }
            _ => {}
        }
    }
    args
}

/// Names the flags in `error` as the arguments of `tool`. A command line stays as it is.
pub(super) fn respell(tool: &Tool, program: &str, mut error: Error) -> Error {
    for input in &tool.inputs {
        let Role::Flag(flag) = input.role else { continue };
        let flag = flag.to_string();
        let rename = |param: &mut String| {
            if *param == flag {
                param.clone_from(&input.key);
            }
        };
        error = error.edit(
            |message| *message = message.replace(&flag, &input.key),
            |field| match field {
                Field::Hint(hint) if !hint.contains(&format!("{program} ")) => {
                    *hint = hint.replace(&flag, &format!("`{}`", input.key));
                }
                Field::Param(param) => rename(param),
                Field::Params(arguments) => {
                    arguments.iter_mut().for_each(|it| rename(&mut it.param))
                }
                _ => {}
            },
        );
    }
    error
}
