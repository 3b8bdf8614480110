//! `commands` and `explain`: any command can be found and understood in two calls.

use agent_cli_codegen::search::rank;
use agent_cli_codegen::text::{one_line, shorten};
use agent_cli_codegen::usage::signature;
use serde_json::{Value, json};

use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::manifest::{Command, Flag, Manifest, Route, is_within};
use crate::schema::{Extra, Field, Kind, Schema, Types};
use crate::{command, model};

const MOST_MATCHES: usize = 10;
/// An output schema longer than this, as JSON, is summarised.
const LONGEST_SCHEMA: usize = 2500;

#[model]
pub(crate) struct Listing {
    command: String,
    summary: String,
}

/// List the commands, or the ten that best match some words.
#[command(name = "commands", effect = "read", local, example = "refund an order")]
pub(crate) struct List {
    /// What you want to do.
    #[arg(positional)]
    words: Vec<String>,
}

impl Run for List {
    type Output = Vec<Listing>;

    async fn run(self, cx: &Context) -> Result<Vec<Listing>> {
        let manifest = cx.app().outline()?;
        if !self.words.is_empty() {
            return Ok(matches(&manifest.commands, &self.words.join(" ")));
        }
        Ok(manifest.commands.iter().filter(|it| !is_builtin(cx, it)).map(listing).collect())
    }
}

fn is_builtin(cx: &Context, command: &Command) -> bool {
    command.local && cx.builtin(command.usual_name()).is_some()
}

pub(crate) fn matches<'a>(
    commands: impl IntoIterator<Item = &'a Command>,
    query: &str,
) -> Vec<Listing> {
    rank(commands, query).into_iter().take(MOST_MATCHES).map(listing).collect()
}

fn listing(command: &Command) -> Listing {
    Listing { command: command.name.clone(), summary: command.summary.clone() }
}

/// Show a command's usage, schemas, effect and examples.
#[command(effect = "read", local, text = pretty)]
pub(crate) struct Explain {
    /// The command's words.
    #[arg(positional)]
    command: Vec<String>,
    /// Show all of a large output schema.
    full: bool,
}

impl Run for Explain {
    type Output = Value;

    async fn run(self, cx: &Context) -> Result<Value> {
        if self.command.is_empty() {
            let error = Error::validation("missing_required", "Name the command to explain");
            return Err(match cx.builtin("commands") {
                Some(list) => error.hint(format!("Run `{list}` to list them")),
                None => error,
            });
        }
        explain(cx, &self.command.join(" "), self.full)
    }
}

fn pretty(explanation: &Value) -> String {
    format!("{explanation:#}")
}

pub(crate) fn explain(cx: &Context, words: &str, is_full: bool) -> Result<Value> {
    let (name, registry) = (one_line(words), &cx.app().registry);
    let Some(loaded) = registry.load(&name)? else {
        return Err(unknown(&cx.app().outline()?, &name));
    };
    let command = &loaded.definition.command;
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
    let line = format!("{} {name}", cx.name());
    let special = [
        Flag::AllPages,
        Flag::MaxItems,
        Flag::NextToken,
        Flag::Await,
        Flag::ResumeTask,
        Flag::AllowPartial,
    ];
    let mut explanation = json!({
        "command": name,
        "summary": command.summary,
        "description": command.description,
        "usage": format!("{line} {}", signature(command, &types)).trim_end(),
        "effect": command.effect,
        "needs_confirmation": command.needs_confirmation(),
        "deprecated": command.deprecated,
        "scopes": command.scopes,
        "request": command.route.as_ref().map(Route::endpoint),
        "flags": special.iter().filter(|it| it.is_accepted_by(command)).map(Flag::to_string).collect::<Value>(),
        "input_schema": types.document(&command.input()),
        "output_schema": output,
        "task_result_schema": task_result,
        "output_schema_note": is_summarised.then_some("This is a summary; --full shows all of it"),
        "examples": command.examples.iter().map(|it| format!("{line} {it}")).collect::<Value>(),
    });
    if let Value::Object(fields) = &mut explanation {
        fields.retain(|_, value| !value.is_null() && *value != "" && *value != json!([]));
    }
    Ok(explanation)
}

pub(crate) fn unknown(manifest: &Manifest, name: &str) -> Error {
    let close =
        crate::base::error::nearest(name, manifest.commands.iter().map(|command| &command.name));
    let inside = manifest.commands.iter().filter(|it| it.name != name && is_within(&it.name, name));
    let mut names: Vec<_> = inside.take(30).map(|command| command.name.as_str()).collect();
    if names.is_empty() {
        names.extend(
            close.or(rank(&manifest.commands, name).first().map(|it| &it.name)).map(String::as_str),
        );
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
    let outline = outline(resolved, types, depth);
    Schema { nullable: outline.kind != Kind::Any && types.allows_null(schema), ..outline }
}

fn outline(resolved: &Schema, types: &Types, depth: usize) -> Schema {
    let fields = types.fields(resolved);
    match &resolved.kind {
        Kind::Array { items, .. } if depth > 1 => Schema::array(summary(items, types, 1)),
        Kind::Array { .. } | Kind::Tuple(_) => Schema::array(Schema::default()),
        Kind::Object { .. } | Kind::All(_) => {
            let brief = |it: &Field| Field {
                name: it.name.clone(),
                schema: summary(&it.schema, types, 0),
                required: false,
            };
            let fields = fields.into_iter().filter(|_| depth > 0).map(brief).collect();
            Kind::Object { fields, extra: Extra::Unstated }.into()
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
