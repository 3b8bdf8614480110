//! Every change between two manifests, as data and as Markdown.

use std::collections::HashMap;

use serde::Serialize;

use super::cli;
use super::command::{self, Version};
use super::findings::{Findings, Note, code};
use super::graph::Graph;
use crate::manifest::{Manifest, Surface};

/// What callers can notice between two releases. Reworded documentation is not among that.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The old version.
    pub from: String,
    /// The new version.
    pub to: String,
    /// Whether any change is [breaking](ChangeKind::Breaking).
    pub breaking: bool,
    /// The changes to commands, and then those to groups and to the whole CLI.
    pub changes: Vec<Change>,
}

/// One thing that callers can notice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The words of the command or group, unless it is a change to the whole CLI.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// What it means for callers.
    pub kind: ChangeKind,
    /// The argument, field or name that it is about, such as `--to.city` or `data[].id`. It is
    /// empty if that is the command itself.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// The change in plain words, which start with `path`.
    pub message: String,
}

/// What a change means for callers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// A call that used to work may now fail or do something else, or its result be misread.
    Breaking,
    /// Something is new.
    Added,
    /// Something differs, and calls work as they did.
    Changed,
    /// Something still works, and is on its way out.
    Deprecated,
}

impl Report {
    /// Compares commands by name, and their types by what they hold.
    pub fn between(old: &Manifest, new: &Manifest) -> Self {
        let mut graph = Graph::new(&old.types, &new.types);
        let mut earlier: HashMap<_, _> = old.commands.iter().map(|it| (&it.name, it)).collect();
        let mut roots = Vec::new();
        for now in &new.commands {
            let mut found = Findings::default();
            match earlier.remove(&now.name) {
                Some(before) => {
                    let before = Version { cli: old, command: before };
                    command::compare(before, Version { cli: new, command: now }, &mut found);
                }
                None if Surface::ALL.iter().any(|it| now.is_listed_on(*it)) => {
                    found.added("", "it is new");
                }
                None => {}
            }
            roots.push((Some(&now.name), graph.add(found)));
        }
        for gone in old.commands.iter().filter(|it| earlier.contains_key(&it.name)) {
            let mut found = Findings::default();
            found.breaking("", "it is gone");
            roots.push((Some(&gone.name), graph.add(found)));
        }
        let groups: HashMap<_, _> = new.groups.iter().map(|it| (&it.name, it)).collect();
        for before in &old.groups {
            let Some(now) = groups.get(&before.name) else { continue };
            roots.push((Some(&before.name), graph.add(cli::compare_groups(before, now))));
        }
        roots.push((None, graph.add(cli::compare(old, new))));

        graph.settle();
        let mut changes = Vec::new();
        for (command, root) in roots {
            for note in graph.notes(root) {
                changes.push(Change::new(command, &note));
            }
        }
        let breaking = changes.iter().any(|it| it.kind == ChangeKind::Breaking);
        Self { from: old.version.clone(), to: new.version.clone(), breaking, changes }
    }

    /// The changes that are of this kind.
    pub fn of_kind(&self, kind: ChangeKind) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.kind == kind)
    }

    /// Release notes, with a section for each kind of change. Whatever an author or an API's
    /// document wrote is in a code span, where it can make no link, mention or markup.
    pub fn markdown(&self) -> String {
        if self.changes.is_empty() {
            return format!("Nothing has changed for callers since {}.\n", code(&self.from));
        }
        let mut sections = Vec::new();
        for (kind, title) in [
            (ChangeKind::Breaking, "Breaking"),
            (ChangeKind::Added, "Added"),
            (ChangeKind::Changed, "Changed"),
            (ChangeKind::Deprecated, "Deprecated"),
        ] {
            let items: String = self.of_kind(kind).map(Change::list_item).collect();
            if !items.is_empty() {
                sections.push(format!("## {title}\n\n{items}"));
            }
        }
        sections.join("\n")
    }
}

impl Change {
    fn new(command: Option<&String>, Note { kind, path, text }: &Note) -> Self {
        let message = if path.is_empty() { text.clone() } else { format!("{path} {text}") };
        Self { command: command.cloned(), kind: *kind, path: path.clone(), message }
    }

    fn list_item(&self) -> String {
        let command = self.command.as_ref().map(|name| code(name) + ": ").unwrap_or_default();
        let path = if self.path.is_empty() { String::new() } else { code(&self.path) };
        let rest = self.message.strip_prefix(&self.path).unwrap_or(&self.message);
        format!("- {command}{path}{rest}\n")
    }
}
