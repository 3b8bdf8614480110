//! What differs between two manifests, for those who call the CLI.
//!
//! ```
//! use agent_cli_codegen::changes::Changes;
//! use agent_cli_codegen::manifest::{Command, Manifest};
//!
//! let mut old = Manifest::new("acme", "1.0.0");
//! old.commands.push(Command::new("deploy"));
//! let mut new = old.clone();
//! new.commands[0].confirm = true;
//!
//! let changes = Changes::between(&old, &new);
//! assert!(changes.breaks_callers());
//! assert_eq!(changes.broken[0].reason, "it now needs --yes");
//! ```

mod command;
mod graph;
mod schema;

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use self::graph::Graph;
use crate::manifest::{Command, Manifest};
use crate::schema::{Kind, Schema, Types};

/// The difference between two manifests.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Changes {
    /// Commands that are new.
    pub added: Vec<String>,
    /// Commands that are gone.
    pub removed: Vec<String>,
    /// Commands on which a call that used to work may now fail, or its result be misread, and the
    /// flags of settings that are gone.
    pub broken: Vec<Remark>,
    /// Commands that differ in any other way, or use a named type that does.
    pub changed: Vec<String>,
}

/// Something to say about one operation or command.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remark {
    /// Which one.
    pub name: String,
    /// What there is to say.
    pub reason: String,
}

impl Changes {
    /// Compares commands by name, and their types by what they hold.
    pub fn between(old: &Manifest, new: &Manifest) -> Self {
        let mut earlier: HashMap<_, _> =
            old.commands.iter().map(|command| (&command.name, command)).collect();
        let changed_types = changed_types(&old.types, &new.types);
        let mut changes = Self::default();
        let mut graph = Graph::new(&old.types, &new.types);
        let mut differing = Vec::new();
        for command in &new.commands {
            let Some(before) = earlier.remove(&command.name) else {
                changes.added.push(command.name.clone());
                continue;
            };
            let mut used = command.schemas().flat_map(references);
            if used.any(|name| changed_types.contains(name)) || commands_differ(before, command) {
                differing.push((command, command::compare(before, command, &mut graph)));
            }
        }
        let breaks = graph.breaks();
        for (command, comparison) in differing {
            let name = command.name.clone();
            let reasons = comparison.reasons(&breaks);
            if reasons.is_empty() {
                changes.changed.push(name);
            } else {
                changes.broken.push(Remark { name, reason: reasons.join("; ") });
            }
        }
        changes.broken.extend(lost_group_aliases(old, new));
        for setting in &old.setting_flags {
            if new.setting_flags.iter().all(|it| it.key != setting.key) {
                let reason = "commands no longer take this flag".to_owned();
                changes.broken.push(Remark { name: format!("--{}", setting.flag()), reason });
            }
        }
        changes.removed = earlier.into_keys().cloned().collect();
        changes.removed.sort();
        changes
    }

    /// Whether any command is removed or broken.
    pub fn breaks_callers(&self) -> bool {
        !self.removed.is_empty() || !self.broken.is_empty()
    }
}

fn lost_group_aliases(old: &Manifest, new: &Manifest) -> Vec<Remark> {
    let mut lost = Vec::new();
    for before in old.groups.iter().filter(|group| !group.aliases.is_empty()) {
        let Some(now) = new.groups.iter().find(|group| group.name == before.name) else { continue };
        for alias in before.aliases.iter().filter(|alias| !now.aliases.contains(alias)) {
            let reason = format!("it has lost the alias `{alias}`");
            lost.push(Remark { name: before.name.clone(), reason });
        }
    }
    lost
}

/// What a command was called before a rename is nothing to its callers.
fn commands_differ(old: &Command, new: &Command) -> bool {
    old != new && differ(&Command { renamed_from: new.renamed_from.clone(), ..old.clone() }, new)
}

/// Compared as JSON too, since reading a stored schema back may simplify it.
fn differ<T: PartialEq + Serialize>(old: &T, new: &T) -> bool {
    old != new && serde_json::to_value(old).ok() != serde_json::to_value(new).ok()
}

/// The names of the types that differ, or lead to one that does.
fn changed_types<'a>(old: &Types, new: &'a Types) -> HashSet<&'a str> {
    let mut users = HashMap::<&str, Vec<&str>>::new();
    let mut pending = Vec::new();
    for (name, schema) in &new.0 {
        for used in references(schema) {
            users.entry(used).or_default().push(name);
        }
        if old.0.get(name).is_none_or(|before| differ(before, schema)) {
            pending.push(name.as_str());
        }
    }
    let mut changed = HashSet::new();
    while let Some(name) = pending.pop() {
        changed.insert(name);
        pending.extend(users.remove(name).unwrap_or_default());
    }
    changed
}

fn references(schema: &Schema) -> Vec<&str> {
    let mut names = Vec::new();
    schema.walk(&mut |part| {
        if let Kind::Ref(name) = &part.kind {
            names.push(name.as_str());
        }
    });
    names
}
