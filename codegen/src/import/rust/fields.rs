//! The part of `import --rust` that accounts for every field of a command.
//!
//! The patterns here have no `..`, so a new field of the manifest does not compile until it is
//! written as an option, refused, or named as having no place in a struct.

use serde_json::Value;

use crate::import::settings::check_value;
use crate::manifest::{Command, Completion, Paging, Param, Route, Surface};
use crate::schema::{Bound, Kind, Length, Types};
use crate::text::{kebab, plain};

/// The options of `#[command]` for how the command is called.
pub(super) fn command_options(command: &Command, route: &Route) -> Vec<String> {
    let Command {
        stdin_json,
        examples,
        aliases,
        hidden,
        surfaces,
        // Written or refused by the other parts.
        name: _,
        summary: _,
        description: _,
        effect: _,
        confirm: _,
        idempotency: _,
        params: _,
        returns: _,
        route: _,
        task: _,
        columns: _,
        secrets: _,
        secret_fields: _,
        deprecated: _,
        anonymous: _,
        credentials: _,
        scopes: _,
        // The author types the result.
        output: _,
        // About the import, or never set by one.
        operation: _,
        imported: _,
        renamed_from: _,
        local: _,
        any_endpoint: _,
    } = command;
    // Written or refused by the other parts.
    let Route {
        method: _,
        path: _,
        server: _,
        headers: _,
        body: _,
        content_types: _,
        body_required: _,
        open_body: _,
        dropped_keys: _,
        fixed: _,
        data: _,
        meta: _,
        paging:
            None
            | Some(Paging {
                style: _,
                has_more: _,
                total: _,
                total_is_hint: _,
                page_count: _,
                then_get: _,
                beside: _,
            }),
        steps: _,
        also_accepts: _,
        stream_when: _,
        success: _,
        error_rules: _,
    } = route;
    let mut options = Vec::from_iter(stdin_json.then(|| "input = \"json\"".to_owned()));
    options.extend(examples.iter().map(|it| format!("example = {it:?}")));
    options.extend(aliases.iter().map(|it| format!("alias = {it:?}")));
    options.extend(hidden.then(|| "hidden".to_owned()));
    if !surfaces.is_empty() {
        let is_chosen = |surface: &&Surface| surfaces.contains(surface);
        let name = |surface| plain(&serde_json::json!(surface)).into_owned();
        let names: Vec<_> = Surface::ALL.iter().filter(is_chosen).map(name).collect();
        options.push(format!("surfaces({})", names.join(", ")));
    }
    options
}

/// The options of `#[arg]` for how `param` is typed, and for its limits. `of` is its Rust type.
pub(super) fn arg_options(
    param: &Param,
    of: &str,
    command: &Command,
    types: &Types,
) -> Result<Vec<String>, &'static str> {
    let Param {
        name,
        flag,
        short,
        aliases,
        deprecated,
        piped,
        required,
        schema,
        conflicts_with,
        requires,
        required_unless,
        complete,
        // Written or refused by the other parts.
        wire: _,
        nested: _,
        location: _,
        position: _,
        default: _,
        setting: _,
        sensitive: _,
        slashes: _,
        allow_reserved: _,
        or_url: _,
        omit_null: _,
        content_types: _,
        style: _,
        explode: _,
    } = param;
    if *piped {
        return Err("its piped records need a type of their own");
    }
    // A field's flag follows from its name, and any other becomes an alias.
    let own_flag = kebab(name);
    let has_it = |it: &Param| it.flag == own_flag || it.aliases.contains(&own_flag);
    if *flag != own_flag
        && command.params.iter().any(|it| kebab(&it.name) != own_flag && has_it(it))
    {
        return Err("a field's name would take the flag of another");
    }
    let mut options = Vec::from_iter(short.map(|short| format!("short = {short:?}")));
    options
        .extend(aliases.iter().filter(|it| **it != own_flag).map(|it| format!("alias = {it:?}")));
    options.extend(deprecated.iter().map(|advice| format!("deprecated = {advice:?}")));
    for (key, names) in [
        ("conflicts_with", conflicts_with),
        ("requires", requires),
        ("required_unless", required_unless),
    ] {
        options.extend(names.iter().map(|name| format!("{key} = {name:?}")));
    }
    options.extend(complete.as_ref().map(completion));

    let kind = &types.resolve(schema).kind;
    let is_list = of.starts_with("Vec<");
    match kind {
        Kind::String { length, .. } => options.extend(lengths(*length)),
        // A list is required exactly if it has a least length.
        Kind::Array { length, .. } if is_list => {
            let min = required.then(|| length.min.unwrap_or(1).max(1));
            options.extend(lengths(Length::new(min, length.max)));
        }
        _ => {}
    }
    let element = types.items(schema).filter(|_| is_list).unwrap_or(schema);
    match &types.resolve(element).kind {
        Kind::Integer(range) | Kind::Number(range) => {
            options
                .extend([bound("min", &range.min), bound("max", &range.max)].into_iter().flatten());
        }
        Kind::String { pattern: Some(pattern), .. } if regex_lite::Regex::new(pattern).is_ok() => {
            options.push(format!("pattern = {pattern:?}"));
        }
        _ => {}
    }
    // A document's example may break its own schema, which `Cli::check` would report in a struct.
    let is_valid = |it: &&Value| check_value("example", it, schema, types).is_ok();
    let example = schema.examples.first().filter(is_valid).filter(|_| of != "Value");
    options.extend(example.and_then(literal).map(|it| format!("example = {it}")));
    Ok(options)
}

fn completion(Completion { command, list, value, description, pass }: &Completion) -> String {
    let stated = [("command", command), ("list", list), ("value", value)];
    let keys = stated
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .chain(description.iter().map(|it| ("description", it)))
        .chain(pass.iter().map(|it| ("pass", it)));
    let keys: Vec<_> = keys.map(|(key, text)| format!("{key} = {text:?}")).collect();
    format!("complete({})", keys.join(", "))
}

fn lengths(length: Length) -> impl Iterator<Item = String> {
    let min = length.min.filter(|min| *min > 0);
    let max = length.max.filter(|max| Some(*max) >= min && i32::try_from(*max).is_ok());
    let limits = [("min_length", min), ("max_length", max)];
    limits.into_iter().filter_map(|(key, limit)| Some(format!("{key} = {}", limit?)))
}

/// An attribute has no exclusive limits, so those are left to the server.
fn bound(key: &str, bound: &Option<Bound>) -> Option<String> {
    let bound = bound.as_ref().filter(|bound| !bound.exclusive)?;
    Some(format!("{key} = {}", literal(&bound.value.clone().into())?))
}

/// Text, or a number that needs no type beside it.
fn literal(value: &Value) -> Option<String> {
    if let Some(text) = value.as_str() {
        return Some(format!("{text:?}"));
    }
    let is_small = value.as_i64().is_some_and(|number| i32::try_from(number).is_ok());
    (is_small || value.is_f64()).then(|| value.to_string())
}
