//! A report summed up by command, as an import shows it.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::graph::{changed_types, differ, uses_any};
use super::{ChangeKind, Report};
use crate::manifest::{Command, Manifest};

/// The commands that differ between two manifests.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Changes {
    /// Commands that are new.
    pub added: Vec<String>,
    /// Commands that are gone.
    pub removed: Vec<String>,
    /// Commands on which a call that used to work may now fail, or its result be misread. After
    /// them comes what breaks for the whole CLI, such as the flag of a setting that is gone.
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
    /// Sums up [`Report::between`].
    pub fn between(old: &Manifest, new: &Manifest) -> Self {
        let mut changes = Self::default();
        let mut earlier: HashMap<_, _> = old.commands.iter().map(|it| (&it.name, it)).collect();
        let changed_types = changed_types(&old.types, &new.types);
        for now in &new.commands {
            let Some(before) = earlier.remove(&now.name) else {
                changes.added.push(now.name.clone());
                continue;
            };
            if now.schemas().any(|it| uses_any(it, &changed_types)) || commands_differ(before, now)
            {
                changes.changed.push(now.name.clone());
            }
        }
        // A CLI without commands has no callers.
        if old.commands.is_empty() {
            return changes;
        }

        for change in Report::between(old, new).of_kind(ChangeKind::Breaking) {
            if change.command.as_ref().is_some_and(|name| earlier.contains_key(name)) {
                continue;
            }
            let name = change.command.as_ref().unwrap_or(&change.path);
            let name = if name.is_empty() { &old.name } else { name };
            match changes.broken.last_mut() {
                Some(last) if last.name == *name => last.reason += &format!("; {}", change.message),
                _ => changes
                    .broken
                    .push(Remark { name: name.clone(), reason: change.message.clone() }),
            }
        }
        let broken: HashSet<_> = changes.broken.iter().map(|it| &it.name).collect();
        changes.changed.retain(|name| !broken.contains(name));
        changes.removed = earlier.into_keys().cloned().collect();
        changes.removed.sort();
        changes
    }

    /// Whether any command is removed or broken.
    pub fn breaks_callers(&self) -> bool {
        !self.removed.is_empty() || !self.broken.is_empty()
    }
}

/// What a command was called before a rename is nothing to its callers.
fn commands_differ(old: &Command, new: &Command) -> bool {
    old != new && differ(&Command { renamed_from: new.renamed_from.clone(), ..old.clone() }, new)
}
