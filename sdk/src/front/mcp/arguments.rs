//! From the arguments of a tool, however loosely a client types them, to those of a command.

use agent_cli_codegen::text::plain;
use agent_cli_codegen::tools::{Role, Tool};
use serde_json::Value;

use crate::base::json::parse_input;
use crate::base::{Error, Limits, Result};
use crate::call::Args;
use crate::call::command::Loaded;
use crate::call::options::Flags;
use crate::call::validate::Checker;

/// What clictl adds for its own use.
const IGNORED_KEYS: [&str; 2] = ["__json", "__raw"];

/// The command's arguments by their names, and the framework flags.
pub(super) fn split(tool: &Tool, arguments: Args) -> Result<(Args, Flags)> {
    let (mut args, mut flags) = (Args::new(), Flags::new());
    for (key, value) in arguments {
        let role = tool.inputs.iter().find(|input| input.key == key).map(|input| &input.role);
        match role {
            Some(Role::Param(name)) => {
                args.insert(name.clone(), value);
            }
            Some(Role::Flag(_)) if value.is_null() => {}
            Some(Role::Flag(flag)) if flag.value_name().is_some() => {
                flags.insert(*flag, plain(&value).into_owned());
            }
            Some(Role::Flag(flag)) if plain(&value) == "true" => {
                flags.insert(*flag, String::new());
            }
            Some(Role::Flag(_)) if plain(&value) == "false" => {}
            Some(Role::Flag(_)) => {
                return Err(Error::invalid(format!("{key} must be true or false")).param(key));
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
                let converted = as_json.or_else(|| {
                    crate::front::argv::convert(text, &param.schema, types, limits).ok()
                });
                args.extend(converted.map(|value| (param.name.clone(), value)));
            }
            _ => {}
        }
    }
    args
}

/// Names the flags in `error` as the arguments of `tool`. A command line stays as it is.
pub(super) fn respell(tool: &Tool, cli: &str, mut error: Error) -> Error {
    let flags = tool.inputs.iter().filter_map(|input| match input.role {
        Role::Flag(flag) => Some((flag.to_string(), &input.key)),
        Role::Param(_) => None,
    });
    let (message, fields) = (&mut error.0.message, &mut error.0.fields);
    for (flag, key) in flags {
        *message = message.replace(&flag, key);
        for (name, value) in fields.iter_mut() {
            match (name.as_str(), value) {
                ("hint", Value::String(hint)) if !hint.contains(&format!("{cli} ")) => {
                    *hint = hint.replace(&flag, &format!("`{key}`"));
                }
                ("param", param) => rename(param, &flag, key),
                ("params", Value::Array(all)) => {
                    let params = all.iter_mut().filter_map(|it| it.get_mut("param"));
                    params.for_each(|param| rename(param, &flag, key));
                }
                _ => {}
            }
        }
    }
    error
}

fn rename(param: &mut Value, flag: &str, key: &str) {
    if param == flag {
        *param = key.into();
    }
}
