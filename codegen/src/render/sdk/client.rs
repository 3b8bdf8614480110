//! A client as both SDK languages see it: nested groups of methods.

use super::counts::counted;
use super::model::Model;
use super::types::{Member, Native, Type};
use crate::manifest::{
    Command, Effect, Idempotency, Manifest, Param, Returns, Surface, Task, split_name,
};
use crate::schema::{Kind, Schema, Types};
use crate::text::{join_paragraphs, plain};

/// The client itself, or one of its groups.
pub(super) struct Namespace<'a> {
    /// Its words; none for the client.
    pub(super) name: &'a str,
    pub(super) summary: &'a str,
    pub(super) groups: Vec<Self>,
    pub(super) methods: Vec<Method<'a>>,
}

pub(super) struct Method<'a> {
    pub(super) command: &'a Command,
    /// Its name in kebab case.
    pub(super) word: String,
    pub(super) docs: String,
    pub(super) args: Vec<(&'a Param, Member)>,
    /// The type of `data`; for pages and streams, of one item.
    pub(super) output: Type,
    /// Whether it also waits for the task that the command starts.
    pub(super) waits: bool,
}

impl<'a> Namespace<'a> {
    pub(super) fn root(manifest: &'a Manifest, model: &mut Model<'_>) -> Self {
        Self::new(manifest, "", &manifest.description, model)
    }

    fn new(manifest: &'a Manifest, name: &'a str, summary: &'a str, model: &mut Model<'_>) -> Self {
        let commands =
            manifest.listed_on(Surface::Sdk).filter(|command| split_name(&command.name).0 == name);
        let mut methods = Vec::new();
        for command in commands {
            methods.push(Method::new(command, None, manifest, model));
            methods.extend(
                command.task.iter().map(|it| Method::new(command, Some(it), manifest, model)),
            );
        }
        let groups = manifest
            .groups
            .iter()
            .filter(|it| !it.name.is_empty() && split_name(&it.name).0 == name);
        let groups = groups.map(|group| Self::new(manifest, &group.name, &group.summary, model));
        Self {
            name,
            summary,
            methods,
            groups: groups.filter(|it| !it.methods.is_empty() || !it.groups.is_empty()).collect(),
        }
    }

    pub(super) fn word(&self) -> &str {
        split_name(self.name).1
    }

    /// The method to show in the README: a plain read, so that trying it does no harm.
    pub(super) fn first_read(&self) -> Option<&Method<'a>> {
        let is_plain = |it: &&Method<'_>| {
            it.command.effect == Effect::Read
                && matches!(it.command.returns, Returns::Json | Returns::Pages)
        };
        self.methods.iter().find(is_plain).or_else(|| self.groups.iter().find_map(Self::first_read))
    }
}

impl<'a> Method<'a> {
    /// With a `task`, the method that also waits for it.
    fn new(
        command: &'a Command,
        task: Option<&Task>,
        manifest: &Manifest,
        model: &mut Model<'_>,
    ) -> Self {
        model.is_input = true;
        model.is_output = false;
        let params = command.ordered_params().into_iter();
        let args = params.map(|it| (it, argument(command, it, &manifest.types, model))).collect();
        model.is_input = false;
        model.is_output = true;
        let output = match (task, command.returns) {
            (Some(task), _) => Some(&task.output),
            (None, Returns::Pages) => manifest.types.items(&command.output),
            (None, _) => Some(&command.output),
        };
        let output =
            output.map_or(Type::Any, |it| model.lower(it, &format!("{} data", command.name)));
        let output = counted(output, split_name(&command.name).1);
        let docs = join_paragraphs([
            command.summary.as_str(),
            command.description.as_str(),
            &command.relation_sentences(|param| format!("`{}`", param.name)).join(" "),
            if task.is_some() { "Waits for the task to end, and returns its result." } else { "" },
            if command.needs_confirmation() {
                "Needs confirmation: pass the option `yes`."
            } else {
                ""
            },
        ]);
        let suffix = if task.is_some() { "-and-wait" } else { "" };
        let word = format!("{}{suffix}", split_name(&command.name).1);
        Self { command, word, docs, args, output, waits: task.is_some() }
    }

    /// A call with no arguments but the required ones, which `required` stands for.
    pub(super) fn sample(&self, identifier: fn(&str) -> String, required: &str) -> String {
        let path: Vec<_> = self.command.name.split(' ').map(identifier).collect();
        let has_required = self.args.iter().any(|(_, member)| member.is_required);
        format!("{}({})", path.join("."), if has_required { required } else { "" })
    }

    pub(super) fn needs_key(&self) -> bool {
        self.command.idempotency == Some(Idempotency::Required)
    }
}

fn argument(command: &Command, param: &Param, types: &Types, model: &mut Model<'_>) -> Member {
    let mut of = model.lower(&param.schema, &format!("{} {}", command.name, param.flag));
    if let Some(native) = native(types.items(&param.schema).unwrap_or(&param.schema)) {
        of = of.replacing(&Type::String, &Type::TextOr(native));
    }
    let default = param.shown_default().map(|default| format!(" Default: `{}`.", plain(default)));
    let setting = param.setting.as_ref().map(|key| format!(" By default the setting `{key}`."));
    Member {
        key: param.name.clone(),
        docs: param.schema.description.clone() + &setting.or(default).unwrap_or_default(),
        of,
        is_required: param.must_be_given(),
        deprecated: param.deprecated.clone(),
    }
}

fn native(schema: &Schema) -> Option<Native> {
    if schema.kind == Kind::File {
        return Some(Native::File);
    }
    match schema.format.as_deref()? {
        "date-time" => Some(Native::DateTime),
        "date" => Some(Native::Date),
        _ => schema.is_base64().then_some(Native::Bytes),
    }
}
