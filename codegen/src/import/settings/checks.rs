//! Finds the corrections that cannot work. Each error is a clause that names the key.

use serde_json::Value;

use crate::manifest::{BodyKind, Command, Flag, Location, Param, Style, Surface};
use crate::schema::{Bound, Kind, Length, Range, Schema, Types};
use crate::text::kebab;

/// Headers that follow from the address and the body.
const FRAMING_HEADERS: &[&str] = &["host", "content-length", "transfer-encoding", "connection"];

pub(super) fn header(name: &str, value: &str) -> Result<(), String> {
    let is_token = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
    if name.is_empty() || !name.chars().all(is_token) {
        return Err(format!("`{name}` is no name for a header"));
    }
    if FRAMING_HEADERS.contains(&name.to_ascii_lowercase().as_str()) {
        return Err(format!("the header `{name}` follows from the request, and cannot be set"));
    }
    if value.contains(|c: char| c.is_control() && c != '\t') {
        return Err(format!("the header `{name}` holds a line break or a control character"));
    }
    Ok(())
}

/// RFC 6901.
pub(super) fn pointer(key: &str, pointer: &str) -> Result<(), String> {
    filled_in(key, pointer)?;
    let is_escaped = pointer.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']));
    if pointer.is_empty() || (pointer.starts_with('/') && is_escaped) {
        return Ok(());
    }
    Err(format!("`{key}` is a JSON pointer such as \"/result/items\", and `{pointer}` is none"))
}

/// Refuses a suggestion that was pasted without being completed.
pub(super) fn filled_in(key: &str, value: &str) -> Result<(), String> {
    if value != crate::import::report::PLACEHOLDER {
        return Ok(());
    }
    Err(format!("`{key}` is still the placeholder \"{value}\"; replace it with what the API uses"))
}

/// A key is one that `--jq` and a struct's `meta(…)` can name.
pub(super) fn meta(key: &str, value: &str) -> Result<(), String> {
    let is_word = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_word {
        return Err(format!("a key of `meta` is a word such as `next_due`, and `{key}` is none"));
    }
    pointer(&format!("meta.{key}"), value)
}

pub(super) fn surfaces(surfaces: &[Surface]) -> Result<(), String> {
    if surfaces.is_empty() {
        return Err("`surfaces` is empty; to drop a command, `exclude` it".to_owned());
    }
    if surfaces.contains(&Surface::Skill) && !surfaces.contains(&Surface::Cli) {
        return Err("the surface `skill` needs `cli`, which a skill teaches".to_owned());
    }
    Ok(())
}

fn others<'a>(param: &'a Param, command: &'a Command) -> impl Iterator<Item = &'a Param> {
    command.params.iter().filter(|other| other.name != param.name)
}

fn spellings(param: &Param) -> impl Iterator<Item = &String> {
    [&param.flag].into_iter().chain(&param.aliases)
}

pub(super) fn flags(param: &Param, command: &Command) -> Result<(), String> {
    for (position, flag) in spellings(param).enumerate() {
        // A name in another script is its own alias.
        let is_own_name = position > 0 && *flag == param.name && !flag.is_ascii();
        if kebab(flag) != *flag && !is_own_name {
            return Err(format!("the flag `{flag}` should be written `{}`", kebab(flag)));
        }
        if Flag::reserved(flag).is_some() {
            return Err(format!("the flag --{flag} is the framework's"));
        }
        if spellings(param).take(position).any(|earlier| earlier == flag) {
            return Err(format!("it has the flag --{flag} twice"));
        }
        if let Some(other) = others(param, command).find(|it| spellings(it).any(|it| it == flag)) {
            return Err(format!("the flag --{flag} is taken by `{}`", other.name));
        }
    }
    Ok(())
}

pub(super) fn short(param: &Param, command: &Command) -> Result<(), String> {
    let Some(short) = param.short else { return Ok(()) };
    if !short.is_ascii_alphabetic() {
        return Err("`short` is a letter".to_owned());
    }
    if short == 'h' || others(param, command).any(|other| other.short == param.short) {
        return Err(format!("the short flag -{short} is taken"));
    }
    if param.position.is_some() {
        return Err("a positional has no `short` flag; add `positional = false`".to_owned());
    }
    Ok(())
}

pub(super) fn required(param: &Param) -> Result<(), String> {
    if param.required && param.default.is_some() {
        return Err("what has a `default` is not `required`".to_owned());
    }
    if !param.required && param.default.is_none() && param.location == Some(Location::Path) {
        return Err("a part of the path is `required` unless it has a `default`".to_owned());
    }
    Ok(())
}

/// Whether a command line could tell `param` from the positionals beside it.
pub(super) fn positional(param: &Param, command: &Command, types: &Types) -> Result<(), String> {
    if types.resolve(&param.schema).kind == Kind::Boolean {
        return Err("a boolean is a switch, so it cannot be `positional`".to_owned());
    }
    for other in others(param, command).filter(|other| other.position.is_some()) {
        let [earlier, later] =
            if other.position < param.position { [other, param] } else { [param, other] };
        if types.items(&earlier.schema).is_some() {
            return Err(format!("no positional can follow the list `{}`", earlier.name));
        }
        if later.required && !earlier.required {
            return Err(format!(
                "the required positional `{}` cannot follow the optional `{}`; give one `positional = false`",
                later.name, earlier.name
            ));
        }
    }
    Ok(())
}

pub(super) fn place(param: &Param, command: &Command, types: &Types) -> Result<(), String> {
    let is_in_body = |it: &Param| matches!(it.location, Some(Location::Body | Location::WholeBody));
    if param.wire_name().is_empty() {
        return Err("`send_as` is empty".to_owned());
    }
    if param.location == Some(Location::Header) {
        header(param.wire_name(), "")?;
    }
    let element = types.items(&param.schema).unwrap_or(&param.schema);
    if element.kind == Kind::File && !is_in_body(param) {
        return Err("a file can be sent only in the body".to_owned());
    }
    if param.nested && (param.location != Some(Location::Body) || element.kind == Kind::File) {
        return Err("a pointer in `send_as` is for a field of the body that is no file".to_owned());
    }
    for other in others(param, command) {
        let has_whole = [param, other].iter().any(|it| it.location == Some(Location::WholeBody));
        let is_same = other.location == param.location && other.wire_name() == param.wire_name();
        if is_same || param.overlaps(other) || (has_whole && is_in_body(param) && is_in_body(other))
        {
            return Err(format!("`{}` is sent in that place too", other.name));
        }
    }
    Ok(())
}

pub(super) fn style(param: &Param, command: &Command) -> Result<(), String> {
    let is_json = command.route.as_ref().is_some_and(|route| route.body == BodyKind::Json);
    let style = param.style.unwrap_or(Style::Json);
    let fits = match param.location {
        Some(Location::Path) => {
            matches!(style, Style::Simple | Style::Label | Style::Matrix | Style::Json)
        }
        Some(Location::Header) => matches!(style, Style::Simple | Style::Json),
        Some(Location::Body | Location::WholeBody) if is_json => {
            return Err("`style` and `explode` have no effect in a JSON body".to_owned());
        }
        _ => !matches!(style, Style::Simple | Style::Label | Style::Matrix),
    };
    if fits { Ok(()) } else { Err("that `style` is not for its part of the request".to_owned()) }
}

/// Whether the parameter would take `value`, which is its `key`. The inside of an object is left
/// to the server.
pub(in crate::import) fn value(
    key: &str,
    value: &Value,
    schema: &Schema,
    types: &Types,
) -> Result<(), String> {
    let is_long_enough = |length: &Length, count: usize| {
        (length.min.unwrap_or(0)..=length.max.unwrap_or(u64::MAX)).contains(&(count as u64))
    };
    let (fits, expected) = match &types.resolve(schema).kind {
        Kind::Boolean => (value.is_boolean(), "true or false"),
        Kind::Integer(range) => (!value.is_f64() && is_in(range, value), "an integer in its range"),
        Kind::Number(range) => (is_in(range, value), "a number in its range"),
        Kind::String { length, pattern } => {
            let pattern = pattern.as_ref().and_then(|it| regex_lite::Regex::new(it).ok());
            let fits = |text: &str| {
                is_long_enough(length, text.chars().count())
                    && pattern.is_none_or(|pattern| pattern.is_match(text))
            };
            (value.as_str().is_some_and(fits), "text in quotes, of its length and pattern")
        }
        Kind::File => (false, "a file that the caller chose"),
        Kind::Enum(all) => (all.iter().any(|it| it.value == *value), "one of its values"),
        Kind::Array { items, length, .. } => {
            let list = value.as_array();
            list.into_iter().flatten().try_for_each(|it| self::value(key, it, items, types))?;
            (list.is_some_and(|it| is_long_enough(length, it.len())), "a list of its length")
        }
        Kind::Object { .. } => (value.is_object(), "a table"),
        _ => return Ok(()),
    };
    if fits { Ok(()) } else { Err(format!("the `{key}` {value} is not {expected}")) }
}

fn is_in(range: &Range, value: &Value) -> bool {
    let Some(number) = value.as_f64() else { return false };
    let allows = |bound: &Option<Bound>, is_inside: fn(&f64, &f64) -> bool| {
        let Some(Bound { value, exclusive }) = bound else { return true };
        value.as_f64().is_none_or(|end| is_inside(&number, &end) || (number == end && !exclusive))
    };
    allows(&range.min, f64::gt) && allows(&range.max, f64::lt)
}

/// The paths in `lists`, each of which may have several with commas between them.
pub(super) fn columns(lists: &[String]) -> Result<Vec<String>, String> {
    let paths = lists.iter().flat_map(|list| list.split(',')).map(str::trim);
    if paths.clone().any(|path| path.starts_with('/') || path.split('.').any(str::is_empty)) {
        return Err("`columns` takes field names, as in \"id,customer.name\"".to_owned());
    }
    Ok(paths.map(str::to_owned).collect())
}
