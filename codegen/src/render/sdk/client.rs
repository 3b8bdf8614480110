//! A client as both SDK languages see it: nested groups of methods.

use super::model::{Member, Model, Type};
use crate::manifest::{Command, Idempotency, Manifest, Param, Returns, split_name};
use crate::text::plain;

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
    pub(super) returns: Returns,
    /// Whether this is the twin that waits for the command's task.
    pub(super) waits: bool,
}

impl<'a> Namespace<'a> {
    pub(super) fn root(manifest: &'a Manifest, model: &mut Model<'_>) -> Self {
        Self::new(manifest, "", &manifest.description, model)
    }

    fn new(manifest: &'a Manifest, name: &'a str, summary: &'a str, model: &mut Model<'_>) -> Self {
        let commands = manifest.exported().filter(|command| split_name(&command.name).0 == name);
        let methods = commands.flat_map(|command| methods(command, manifest, model)).collect();
        let groups = manifest
            .groups
            .iter()
            .filter(|it| !it.name.is_empty() && split_name(&it.name).0 == name);
        let groups = groups.map(|group| Self::new(manifest, &group.name, &group.summary, model));
        Self {
            name,
            summary,
            methods,
            groups: groups.filter(|it| it.first_method().is_some()).collect(),
        }
    }

    pub(super) fn word(&self) -> &str {
        split_name(self.name).1
    }

    pub(super) fn first_method(&self) -> Option<&Method<'a>> {
        self.methods.first().or_else(|| self.groups.iter().find_map(Self::first_method))
    }
}

impl Method<'_> {
    pub(super) fn needs_key(&self) -> bool {
        self.command.idempotency == Some(Idempotency::Required)
    }
}

fn methods<'a>(
    command: &'a Command,
    manifest: &Manifest,
    model: &mut Model<'_>,
) -> Vec<Method<'a>> {
    let method = |model: &mut Model<'_>, task: Option<&crate::manifest::Task>| {
        model.is_input = true;
        let args = command
            .ordered_params()
            .into_iter()
            .map(|param| (param, argument(command, param, model)))
            .collect();
        model.is_input = false;
        let output = match (task, command.returns) {
            (Some(task), _) => Some(&task.output),
            (None, Returns::Pages) => manifest.types.items(&command.output),
            (None, _) => Some(&command.output),
        };
        let notes = [
            Some(command.summary.clone()),
            Some(command.description.clone()),
            task.map(|_| "Waits for the task to end, and returns its result.".to_owned()),
            command
                .needs_confirmation()
                .then(|| "Needs confirmation: pass the option `yes`.".to_owned()),
            command.deprecated.as_ref().map(|advice| format!("Deprecated: {advice}")),
        ];
        Method {
            command,
            word: format!(
                "{}{}",
                split_name(&command.name).1,
                if task.is_some() { "-and-wait" } else { "" }
            ),
            docs: notes
                .into_iter()
                .flatten()
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join("\n\n"),
            args,
            output: output
                .map_or(Type::Any, |it| model.lower(it, &format!("{} data", command.name))),
            returns: command.returns,
            waits: task.is_some(),
        }
    };
    let mut found = vec![method(model, None)];
    found.extend(command.task.as_ref().map(|task| method(model, Some(task))));
    found
}

fn argument(command: &Command, param: &Param, model: &mut Model<'_>) -> Member {
    let default = param.shown_default().map(|default| format!(" Default: `{}`.", plain(default)));
    let deprecation = param.deprecated.as_ref().map(|advice| format!(" Deprecated: {advice}"));
    Member {
        key: param.name.clone(),
        docs: [Some(param.schema.description.clone()), default, deprecation]
            .into_iter()
            .flatten()
            .collect(),
        of: model.lower(&param.schema, &format!("{} {}", command.name, param.flag)),
        is_required: param.required,
    }
}
