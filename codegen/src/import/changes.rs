//! What an import changes for those who call the CLI.

use std::collections::HashMap;
use std::mem::discriminant;

use serde::Serialize;

use super::Remark;
use crate::manifest::{Command, Manifest, Param};
use crate::schema::{Kind, Types};
use crate::usage::variants;

/// The difference between two imports.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Changes {
    /// Commands that are new.
    pub added: Vec<String>,
    /// Commands that are gone.
    pub removed: Vec<String>,
    /// Commands on which a call that used to work may now fail.
    pub broken: Vec<Remark>,
    /// Commands that differ in any other way.
    pub changed: Vec<String>,
}

impl Changes {
    /// Compares commands by name.
    pub fn between(old: &Manifest, new: &Manifest) -> Self {
        let mut earlier: HashMap<_, _> =
            old.commands.iter().map(|command| (&command.name, command)).collect();
        let mut changes = Self::default();
        for command in &new.commands {
            let name = command.name.clone();
            let Some(before) = earlier.remove(&command.name) else {
                changes.added.push(name);
                continue;
            };
            let reasons = breaks((before, &old.types), (command, &new.types));
            // Compared as JSON, since reading a stored schema back may simplify it.
            let differs =
                || serde_json::to_value(before).ok() != serde_json::to_value(command).ok();
            if !reasons.is_empty() {
                changes.broken.push(Remark { name, reason: reasons.join("; ") });
            } else if differs() {
                changes.changed.push(name);
            }
        }
        changes.removed = earlier.into_keys().cloned().collect();
        changes.removed.sort();
        changes
    }
}

fn breaks(
    (old, old_types): (&Command, &Types),
    (new, new_types): (&Command, &Types),
) -> Vec<String> {
    let mut reasons = Vec::new();
    for param in &old.params {
        let reason = match new.param(&param.name) {
            None => Some("is gone".to_owned()),
            Some(now) => narrowing((param, old_types), (now, new_types)),
        };
        reasons.extend(reason.map(|reason| format!("{} {reason}", param.spelling())));
    }
    let demanded = new
        .params
        .iter()
        .filter(|it| it.required && !old.param(&it.name).is_some_and(|before| before.required));
    reasons.extend(demanded.map(|param| format!("{} is now required", param.spelling())));
    reasons.extend((old.returns != new.returns).then(|| "its result has another form".to_owned()));
    reasons.extend(
        (new.needs_confirmation() && !old.needs_confirmation())
            .then(|| "it now needs --yes".to_owned()),
    );
    reasons
}

fn narrowing(
    (old, old_types): (&Param, &Types),
    (new, new_types): (&Param, &Types),
) -> Option<String> {
    if old.position != new.position || old.flag != new.flag {
        return Some("has moved".to_owned());
    }
    let before = &old_types.resolve(&old.schema).kind;
    let now = &new_types.resolve(&new.schema).kind;
    let allowed = variants(&new.schema, new_types);
    let lost = variants(&old.schema, old_types)
        .iter()
        .find(|it| !allowed.is_empty() && !allowed.iter().any(|now| now.value == it.value));
    let is_wider = matches!(
        (before, now),
        (_, Kind::Any) | (Kind::Enum(_), Kind::String { .. }) | (Kind::Integer(_), Kind::Number(_))
    );
    match lost {
        Some(lost) => Some(format!("no longer takes `{}`", lost.label())),
        None => (discriminant(before) != discriminant(now) && !is_wider)
            .then(|| "has another type".to_owned()),
    }
}
