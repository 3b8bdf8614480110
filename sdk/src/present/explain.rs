//! Commands described to a caller, for the built-ins and for MCP's general tools.

use agent_cli_codegen::search::rank;
use agent_cli_codegen::text::{one_line, shorten};
use agent_cli_codegen::usage::signature;
use serde_json::{Value, json};

use crate::base::{Error, Result};
use crate::call::app::App;
use crate::call::place::Place;
use crate::manifest::{Command, Flag, Manifest, Param, Route, Surface, is_within};
use crate::model;
use crate::schema::{Field, Kind, Schema, Types};

const MOST_MATCHES: usize = 10;
/// An output schema longer than this, as JSON, is summarised.
const LONGEST_SCHEMA: usize = 2500;

#[model]
pub(crate) struct Listing {
    pub(crate) command: String,
    summary: String,
    /// Whether the policy refuses it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) refused: bool,
}

pub(crate) fn matches<'a>(
    commands: impl IntoIterator<Item = &'a Command>,
    query: &str,
) -> Vec<Listing> {
    rank(commands, query).into_iter().take(MOST_MATCHES).map(listing).collect()
}

pub(crate) fn listing(command: &Command) -> Listing {
    Listing { command: command.name.clone(), summary: command.summary.clone(), refused: false }
}

pub(crate) fn explain(app: &App, words: &str, surface: Surface, is_full: bool) -> Result<Value> {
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
    let mut is_summarised = false;
    let mut result_schema = |schema: &Schema| {
        let document = types.document(schema);
        if is_full || document.to_string().len() <= LONGEST_SCHEMA {
            return document;
        }
        is_summarised = true;
        summary(schema, &types, 2).to_json()
    };
    let output = result_schema(&command.output);
    let task_result = command.task.as_ref().map(|task| result_schema(&task.output));
    let line = format!("{} {name}", app.program());
    let special = [
        Flag::AllPages,
        Flag::MaxItems,
        Flag::NextToken,
        Flag::Await,
        Flag::ResumeTask,
        Flag::AllowPartial,
        Flag::Each,
        Flag::Concurrency,
    ];
    let occasional = [Flag::Unset, Flag::FromFile, Flag::ContentType, Flag::FileName, Flag::Reveal];
    let framework = special.into_iter().filter(|it| it.is_shown_for(command));
    let framework = framework.chain(occasional.into_iter().filter(|it| it.is_shown_for(command)));
    let mut flags: Vec<_> = framework.map(|it| format!("--{}", it.name_for(command))).collect();
    flags.extend(command.params.iter().filter_map(|it| Place::of(it, &types).other_flag(command)));
    let mut explanation = json!({
        "command": name,
        "aliases": command.aliases,
        "summary": command.summary,
        "description": command.description,
        "usage": format!("{line} {}", signature(command, &types)).trim_end(),
        "argument_rules": command.relation_sentences(Param::spelling),
        "effect": command.effect,
        "needs_confirmation": command.needs_confirmation(),
        "secrets": command.secrets,
        "deprecated": command.deprecated,
        "credentials": command.credentials,
        "scopes": command.scopes,
        "request": command.route.as_ref().map(Route::endpoint),
        "flags": flags,
        "input_schema": types.document(&command.input()),
        "output_schema": output,
        "meta_keys": command.route.iter().flat_map(|route| route.meta.keys().cloned()).collect::<Value>(),
        "task_result_schema": task_result,
        "output_schema_note": is_summarised.then_some("This is a summary; --full shows all of it"),
        "examples": command.examples.iter().map(|it| format!("{line} {it}")).collect::<Value>(),
    });
    if let Value::Object(fields) = &mut explanation {
        fields.retain(|_, value| !value.is_null() && *value != "" && *value != json!([]));
    }
    Ok(explanation)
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

/// The names and kinds of the top fields, which is what `--pick` needs.
fn summary(schema: &Schema, types: &Types, depth: usize) -> Schema {
    let resolved = types.resolve(schema);
    let mut outline = outline(resolved, types, depth);
    outline.nullable = outline.kind != Kind::Any && types.allows_null(schema);
    outline
}

fn outline(resolved: &Schema, types: &Types, depth: usize) -> Schema {
    let fields = types.fields(resolved);
    match &resolved.kind {
        Kind::Array { items, .. } if depth > 1 => Schema::array(summary(items, types, 1)),
        Kind::Array { .. } | Kind::Tuple(_) => Schema::array(Schema::default()),
        Kind::Object { .. } | Kind::All(_) => {
            let brief = |it: &Field| Field::optional(&it.name, summary(&it.schema, types, 0));
            Schema::object(fields.into_iter().filter(|_| depth > 0).map(brief))
        }
        Kind::Union(choices) if depth > 1 => {
            Schema::union(choices.iter().take(3).map(|it| summary(it, types, 1)))
        }
        Kind::Union(_) | Kind::Ref(_) => Schema::default(),
        Kind::String { .. } => Schema::string(),
        Kind::Enum(variants)
            if variants.len() > 10 && variants.iter().all(|it| it.value.is_string()) =>
        {
            Schema::string()
        }
        scalar => scalar.clone().into(),
    }
}
