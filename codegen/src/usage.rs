//! Says in few words how a command is called. Help, errors and skills all use these.

use crate::manifest::{Command, Idempotency, Param, Returns};
use crate::schema::{Bound, Kind, Length, Range, Schema, Types, Variant};
use crate::text::{one_line, plain};

/// Built-ins that a CLI's users have no need of.
pub const FOR_AUTHORS: [&str; 2] = ["codegen", "skills gen"];

/// Of an enum, in a signature that is short of room.
const MOST_VALUES: usize = 8;

/// A command's arguments on one line, such as `<id> --cents INT [--status open|paid]`.
pub fn signature(command: &Command, types: &Types) -> String {
    let mut words: Vec<_> = current(command).map(|it| argument(it, types, usize::MAX)).collect();
    words.extend(framework_words(command));
    words.join(" ")
}

/// The [`signature`] in about `room` bytes. If it is longer, large enums end in `…`, and `[OPTIONS]`
/// stands for the last optional flags. Required arguments are the last to go, and leave a `…`.
pub fn signature_within(command: &Command, types: &Types, room: usize) -> String {
    let whole = signature(command, types);
    if whole.len() <= room {
        return whole;
    }
    let is_needed = |param: &Param| param.required || param.position.is_some();
    let (needed, optional): (Vec<_>, Vec<_>) = current(command).partition(|it| is_needed(it));
    let mut words = Vec::new();
    let mut used = 0;
    for param in needed.into_iter().chain(optional) {
        let word = argument(param, types, MOST_VALUES);
        used += word.len() + 1;
        if used > room {
            words.push(if is_needed(param) { "…" } else { "[OPTIONS]" }.to_owned());
            break;
        }
        words.push(word);
    }
    words.extend(framework_words(command));
    words.join(" ")
}

fn current(command: &Command) -> impl Iterator<Item = &Param> {
    command.ordered_params().into_iter().filter(|it| it.required || it.deprecated.is_none())
}

fn framework_words(command: &Command) -> Vec<String> {
    let mut words = Vec::new();
    match command.idempotency {
        Some(Idempotency::Required) => words.push("--idempotency-key KEY".to_owned()),
        Some(Idempotency::Optional) => words.push("[--idempotency-key KEY]".to_owned()),
        None => {}
    }
    if command.returns == Returns::File {
        words.push("--output-file PATH".to_owned());
    }
    words
}

/// The same in the notation that people know from other programs, with only the flags that are
/// required: `<ID> --cents <INT> [OPTIONS]`.
pub fn synopsis(command: &Command, types: &Types) -> String {
    let mut words = Vec::new();
    for param in command.ordered_params() {
        if param.position.is_some() || must_be_typed(param) {
            words.push(term(param, types));
        }
    }
    if command.idempotency == Some(Idempotency::Required) {
        words.push("--idempotency-key <KEY>".to_owned());
    }
    if command.returns == Returns::File {
        words.push("--output-file <PATH>".to_owned());
    }
    words.push("[OPTIONS]".to_owned());
    words.join(" ")
}

/// An argument as help names it, such as `<ID>`, `[QUERY]` or `--tag <TEXT>...`.
pub fn term(param: &Param, types: &Types) -> String {
    let name = param.spelling();
    let term = if param.position.is_some() {
        if must_be_typed(param) { format!("<{name}>") } else { format!("[{name}]") }
    } else if is_switch(param, types) {
        name
    } else if variants(&param.schema, types).is_empty() {
        format!("{name} <{}>", value_name(&param.schema, types))
    } else {
        format!("{name} <CHOICE>")
    };
    if types.items(&param.schema).is_some() { term + "..." } else { term }
}

fn must_be_typed(param: &Param) -> bool {
    param.must_be_given() && !param.piped
}

fn argument(param: &Param, types: &Types, most_values: usize) -> String {
    let value = || match variants(&param.schema, types).split_at_checked(most_values) {
        Some((first, [_, ..])) => format!("{}|…", labels(first).join("|")),
        _ => value_name(&param.schema, types),
    };
    let items = types.items(&param.schema);
    let is_enum = !variants(&param.schema, types).is_empty();
    let mut text = match param.position {
        Some(_) if is_enum => format!("<{}:{}>", param.flag, value()),
        Some(_) => format!("<{}>", param.flag),
        None if is_switch(param, types) && param.shown_default().is_some_and(|it| *it == true) => {
            return format!("[--{}=false]", param.flag);
        }
        None if is_switch(param, types) => format!("--{}", param.flag),
        None => format!("--{} {}", param.flag, value()),
    };
    if items.is_some() {
        text.push_str("...");
    }
    if let Some(key) = &param.setting {
        text = format!("{text} (=setting {key})");
    } else if let Some(default) = param.shown_default().filter(|_| !is_switch(param, types)) {
        text = format!("{text} (={})", one_line(&plain(default)));
    }
    if must_be_typed(param) { text } else { format!("[{text}]") }
}

/// Whether `param` is a flag that needs no value.
pub fn is_switch(param: &Param, types: &Types) -> bool {
    param.position.is_none() && types.resolve(&param.schema).kind == Kind::Boolean
}

/// The values that `schema`, or each of its items, may take; none unless it is an enum.
pub fn variants<'a>(schema: &'a Schema, types: &'a Types) -> &'a [Variant] {
    match &element(schema, types).kind {
        Kind::Enum(variants) => variants,
        _ => &[],
    }
}

/// What stands for one value on a command line, such as `INT` or `open|paid`.
pub fn value_name(schema: &Schema, types: &Types) -> String {
    let element = element(schema, types);
    match &element.kind {
        Kind::Enum(variants) => labels(variants).join("|"),
        Kind::Boolean => "true|false".to_owned(),
        Kind::Integer(_) => "INT".to_owned(),
        Kind::Number(_) => "NUM".to_owned(),
        Kind::File => "FILE".to_owned(),
        Kind::String { .. } => match element.format.as_deref() {
            Some("date") => "YYYY-MM-DD".to_owned(),
            Some("date-time") => "YYYY-MM-DDThh:mm:ssZ".to_owned(),
            Some("byte") => "BASE64".to_owned(),
            _ => "TEXT".to_owned(),
        },
        Kind::Union(choices) => match choices.as_slice() {
            [Schema { kind: Kind::Enum(known), .. }, Schema { kind: Kind::String { .. }, .. }] => {
                format!("{}|TEXT", labels(known).join("|"))
            }
            _ => "VALUE".to_owned(),
        },
        Kind::Any => "VALUE".to_owned(),
        _ => "JSON".to_owned(),
    }
}

/// The limits on a value, such as `min 1` and `max 100`.
pub fn limits(schema: &Schema, types: &Types) -> Vec<String> {
    let counted = |length: &Length, unit: &str| {
        let ends = [("min", length.min.filter(|min| *min > 0)), ("max", length.max)];
        ends.map(|(end, count)| Some(format!("{end} {} {unit}", count?)))
    };
    let mut limits = Vec::new();
    if let Kind::Array { length, .. } = &types.resolve(schema).kind {
        limits.extend(counted(length, "items"));
    }
    let element = element(schema, types);
    match &element.kind {
        Kind::Integer(Range { min, max }) | Kind::Number(Range { min, max }) => {
            let end = |bound: &Bound, inclusive, exclusive| {
                format!("{} {}", if bound.exclusive { exclusive } else { inclusive }, bound.value)
            };
            // A minimum of 0 that only comes from an unsigned type is not worth showing.
            let is_unsigned = element.format.as_deref().is_some_and(|it| it.starts_with("uint"));
            let min =
                min.as_ref().filter(|min| !is_unsigned || min.exclusive || min.value != 0.into());
            limits.push(min.map(|min| end(min, "min", "above")));
            limits.push(max.as_ref().map(|max| end(max, "max", "below")));
        }
        Kind::String { length, pattern } => {
            limits.extend(counted(length, "characters"));
            limits.push(pattern.as_ref().map(|pattern| format!("matches {pattern}")));
        }
        _ => {}
    }
    limits.into_iter().flatten().collect()
}

/// What a value must be, to continue "it must be …".
pub fn expectation(schema: &Schema, types: &Types) -> String {
    let single = |schema| match &types.resolve(schema).kind {
        Kind::Null => "null".to_owned(),
        Kind::Boolean => "true or false".to_owned(),
        Kind::Integer(_) => "a whole number".to_owned(),
        Kind::Number(_) => "a number".to_owned(),
        Kind::String { .. } => "a string".to_owned(),
        Kind::File => "the path of a file".to_owned(),
        Kind::Enum(variants) => format!("one of {}", labels(variants).join(", ")),
        Kind::Array { .. } => "an array".to_owned(),
        Kind::Tuple(positions) => format!("an array of {} items", positions.len()),
        Kind::Object { .. } | Kind::All(_) => "an object that fits its schema".to_owned(),
        Kind::Any | Kind::Union(_) | Kind::Ref(_) => "a value that fits its schema".to_owned(),
    };
    match &types.resolve(schema).kind {
        Kind::Union(choices) if !choices.is_empty() => {
            let mut choices: Vec<_> = choices.iter().map(single).collect();
            choices.dedup();
            choices.join(" or ")
        }
        _ => single(schema),
    }
}

/// Each value as one word of a shell, so that a list of them can be read back.
pub fn labels(variants: &[Variant]) -> Vec<String> {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./+:,=@%".contains(c);
    let word = |label: String| {
        if !label.is_empty() && label.chars().all(is_plain) {
            return label;
        }
        format!("'{}'", one_line(&label).replace('\'', r"'\''"))
    };
    variants.iter().map(Variant::label).map(word).collect()
}

/// The type of one value: an item's if `schema` is a list, and otherwise its own.
pub fn element<'a>(schema: &'a Schema, types: &'a Types) -> &'a Schema {
    types.resolve(types.items(schema).unwrap_or(schema))
}
