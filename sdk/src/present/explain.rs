//! Commands described to a caller, for the built-ins and for MCP's general tools.

use agent_cli_codegen::search::rank;
use agent_cli_codegen::text::{one_line, shorten};
use agent_cli_codegen::usage::{signature, signature_within};
use serde_json::{Map, Value, json};

use super::fold::Explanation;
use super::listing::{Listing, MOST_MATCHES, listing};
use crate::base::{Error, Result};
use crate::call::app::App;
use crate::call::place::Place;
use crate::call::validate::example;
use crate::manifest::{Command, Flag, Manifest, Param, Route, Surface, is_within};

/// Of a folded explanation's `usage`.
const LONGEST_SIGNATURE: usize = 900;
/// The framework flags that only some commands take, which an explanation therefore names.
const NAMED_FLAGS: &[Flag] = &[
    Flag::AllPages,
    Flag::MaxItems,
    Flag::NextToken,
    Flag::Await,
    Flag::ResumeTask,
    Flag::AllowPartial,
    Flag::Each,
    Flag::Concurrency,
    Flag::Unset,
    Flag::FromFile,
    Flag::ContentType,
    Flag::FileName,
    Flag::Reveal,
];

/// How much of an explanation is wanted.
#[derive(Clone, Copy)]
pub(crate) enum Extent<'a> {
    /// As much as fits.
    Folded,
    /// The part or the field at this path.
    Opened(&'a str),
    Full,
}

#[cfg_attr(not(feature = "mcp"), expect(dead_code, reason = "only MCP searches without pages"))]
pub(crate) fn matches<'a>(
    commands: impl IntoIterator<Item = &'a Command>,
    query: &str,
) -> Vec<Listing> {
    rank(commands, query).into_iter().take(MOST_MATCHES).map(listing).collect()
}

pub(crate) fn explain(
    app: &App,
    words: &str,
    surface: Surface,
    extent: Extent<'_>,
    refused_by: Option<String>,
) -> Result<Value> {
    let name = one_line(words);
    let registry = &app.registry;
    let Some(loaded) = registry.load(&name)? else {
        return Err(unknown(&app.outline()?, &name, surface));
    };
    loaded.require_on(surface)?;
    let command = &loaded.definition.command;
    let name = &command.name;
    let types = match &registry.catalog {
        Some(catalog) if loaded.definition.typed.is_none() => {
            catalog.types(command.schemas()).map_err(Error::contract)?
        }
        _ => loaded.types,
    };
    let line = format!("{} {name}", app.program());
    let framework = NAMED_FLAGS.iter().filter(|it| it.is_shown_for(command));
    let mut flags: Vec<_> = framework.map(|it| format!("--{}", it.name_for(command))).collect();
    flags.extend(command.params.iter().filter_map(|it| Place::of(it, &types).other_flag(command)));
    let parts = json!({
        "command": name,
        "aliases": command.aliases,
        "summary": command.summary,
        "description": command.description,
        "usage": format!("{line} {}", signature(command, &types)).trim_end(),
        "argument_rules": command.relation_sentences(Param::spelling),
        "effect": command.effect,
        "needs_confirmation": command.needs_confirmation(),
        "refused_by": refused_by,
        "secrets": command.secrets,
        "deprecated": command.deprecated,
        "credentials": command.credentials,
        "scopes": command.scopes,
        "request": command.route.as_ref().map(Route::endpoint),
        "flags": flags,
        "input_schema": {},
        "output_schema": {},
        "meta_keys": command.route.iter().flat_map(|route| route.meta.keys().cloned()).collect::<Value>(),
        "task_result_schema": command.task.as_ref().map(|_| json!({})),
        "examples": command.examples.iter().map(|it| format!("{line} {it}")).collect::<Value>(),
    });
    let mut parts = if let Value::Object(parts) = parts { parts } else { Map::new() };
    parts.retain(|_, value| !value.is_null() && *value != "" && *value != json!([]));

    let input = command.input();
    let mut schemas = vec![("input_schema", &input), ("output_schema", &command.output)];
    schemas.extend(command.task.as_ref().map(|task| ("task_result_schema", &task.output)));
    let explanation =
        Explanation { source: &app.about.name, surface, parts, schemas, types: &types };
    match extent {
        Extent::Full => Ok(explanation.whole()),
        Extent::Opened(path) => explanation.opened(path),
        Extent::Folded => {
            let usage = format!("{line} {}", signature_within(command, &types, LONGEST_SIGNATURE));
            Ok(explanation.folded(usage.trim_end(), || example(command, &types).into()))
        }
    }
}

pub(crate) fn unknown(manifest: &Manifest, name: &str, surface: Surface) -> Error {
    let listed = || manifest.listed_on(surface);
    let close = crate::base::text::nearest(name, listed().map(|command| &command.name));
    let inside = listed().filter(|it| it.name != name && is_within(&it.name, name));
    let mut names: Vec<_> = inside.take(30).map(|command| command.name.as_str()).collect();
    if names.is_empty() {
        names.extend(close.or(rank(listed(), name).first().map(|it| &it.name)).map(String::as_str));
    }
    let error = Error::invalid(format!("There is no command `{}`", shorten(name, 100)));
    if names.is_empty() {
        error
    } else {
        error.hint(format!("Did you mean `{}`?", names.join("`, `")))
    }
}
