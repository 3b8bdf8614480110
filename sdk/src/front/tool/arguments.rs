//! From the arguments of a tool, however loosely a client types them, to those of a command.

use agent_cli_codegen::tools::{Role, Tool, sends_null};
use serde_json::Value;

use crate::base::error::Field;
use crate::base::json::parse_input;
use crate::base::{Error, Json, Limits, Result};
use crate::call::command::Loaded;
use crate::call::convert::convert;
use crate::call::options::Flags;
use crate::call::validate::{Checker, Input};
use crate::manifest::{Flag, Param};
use crate::schema::Types;

/// What clictl adds for its own use.
const IGNORED_KEYS: [&str; 2] = ["__json", "__raw"];

/// Arguments as the client wrote them, by key.
pub(crate) type Written = Vec<(String, Json)>;

/// Reads an object as `--input` would be read. The error names it as `source`.
pub(crate) fn read(source: &str, text: &str, limits: &Limits) -> Result<Written> {
    match parse_input(text, limits) {
        Ok(Value::Object(_)) => Ok(Json::parse(text)?.fields()),
        Ok(_) => Err(Error::bad_argument(source, "must be an object")),
        Err(cause) => Err(Error::bad_argument(source, format!("is not valid: {cause}"))),
    }
}

/// The `args` beside a command's name, which some clients send as a string.
pub(crate) fn read_inner(mut outer: Written, limits: &Limits) -> Result<Written> {
    let inner = take(&mut outer, "args").filter(|inner| !inner.is_null());
    if let Some((key, _)) = outer.first() {
        let error = Error::invalid(format!("`{key}` is unknown here"));
        return Err(error.hint("A command's arguments go in `args`"));
    }
    inner.map_or(Ok(Written::new()), |it| read("args", &it.plain(), limits))
}

fn take(args: &mut Written, key: &str) -> Option<Json> {
    Some(args.remove(args.iter().position(|(name, _)| name == key)?).1)
}

pub(crate) fn take_text(args: &mut Written, key: &str) -> Result<String> {
    let missing = || Error::validation("missing_required", format!("{key} is required")).param(key);
    take(args, key).and_then(|value| value.decode().ok()).ok_or_else(missing)
}

/// The command's arguments by their names, and the framework flags.
pub(crate) fn split(tool: &Tool, arguments: Written) -> Result<(Written, Flags)> {
    let mut args = Written::new();
    let mut flags = Flags::new();
    for (key, value) in arguments {
        match tool.inputs.iter().find(|input| input.key == key).map(|input| &input.role) {
            Some(Role::Param(name)) => args.push((name.clone(), value)),
            Some(Role::Flag(flag)) => {
                flags.extend(flag_value(*flag, &key, &value)?.map(|text| (*flag, text)));
            }
            None if IGNORED_KEYS.contains(&key.as_str()) => {}
            // The validator refuses it, and suggests the nearest name.
            None => args.push((key, value)),
        }
    }
    Ok((args, flags))
}

/// What a command line would have for `flag`, or `None` where it would leave the flag out.
fn flag_value(flag: Flag, key: &str, value: &Json) -> Result<Option<String>> {
    if value.is_null() {
        return Ok(None);
    }
    if flag.value_name().is_some() {
        return Ok(Some(value.plain().into_owned()));
    }
    match &*value.plain() {
        "true" => Ok(Some(String::new())),
        "false" => Ok(None),
        _ => Err(Error::bad_argument(key, "must be true or false")),
    }
}

/// Some clients send every value as a string, and some send `null` for what they leave out.
pub(super) fn typed(
    args: Written,
    loaded: &Loaded,
    flags: &Flags,
    limits: &Limits,
) -> Result<Input> {
    let command = &loaded.definition.command;
    let updates = command.route.as_ref().is_some_and(|route| route.method.updates());
    let server_judges = updates && flags.contains_key(&Flag::NoValidate);
    let keeps_null = |param: &Param| {
        server_judges || param.must_be_given() || sends_null(command, param, &loaded.types)
    };
    let mut input = Input::default();
    for (name, written) in args {
        let value = match (command.param(&name), written.decode()?) {
            (Some(param), Value::Null) if !keeps_null(param) => continue,
            (Some(param), Value::String(text)) => from_string(text, param, &loaded.types, limits),
            (_, value) => value,
        };
        input.set(&name, value, &written.plain());
    }
    Ok(input)
}

/// What a string stands for, if `param` takes no such string.
fn from_string(text: String, param: &Param, types: &Types, limits: &Limits) -> Value {
    let fits = |value: &Value| Checker::accepts(types, &mut value.clone(), &param.schema);
    if fits(&text.as_str().into()) {
        return text.into();
    }
    let as_list = parse_input(&text, limits).ok().filter(|it| it.is_array() && fits(it));
    as_list
        .or_else(|| convert(&text, &param.schema, types, limits).ok())
        .unwrap_or_else(|| text.into())
}

/// Names the flags in `error` as the arguments of `tool`. A command line stays as it is.
pub(crate) fn respell(tool: &Tool, program: &str, mut error: Error) -> Error {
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
