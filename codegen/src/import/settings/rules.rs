//! Corrections for a pattern of commands or of parameters. Of two that disagree, the later wins.

use serde::Deserialize;

use super::{matches, selects};
use crate::manifest::{Command, Effect, Param};

/// One pattern, or a list of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a pattern, or a list of patterns")]
pub(super) enum Patterns {
    One(String),
    Several(Vec<String>),
}

/// A `[[commands]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CommandRule {
    #[serde(rename = "match")]
    commands: Patterns,
    effect: Option<Effect>,
}

/// A `[[params]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ParamRule {
    #[serde(rename = "match")]
    params: Patterns,
    /// The commands whose parameters are meant; by default all.
    #[serde(rename = "of")]
    commands: Option<Patterns>,
    sensitive: Option<bool>,
}

impl Patterns {
    fn iter(&self) -> std::slice::Iter<'_, String> {
        match self {
            Self::One(pattern) => std::slice::from_ref(pattern).iter(),
            Self::Several(patterns) => patterns.iter(),
        }
    }

    fn select(&self, command: &Command) -> bool {
        self.iter().any(|pattern| selects(pattern, command))
    }

    fn select_param(&self, param: &Param) -> bool {
        self.iter().any(|it| matches(it, &param.name) || matches(it, param.wire_name()))
    }
}

impl CommandRule {
    pub(super) fn apply(&self, command: &mut Command) {
        if !self.commands.select(command) {
            return;
        }
        set(&mut command.effect, &self.effect);
    }
}

impl ParamRule {
    pub(super) fn apply(&self, command: &mut Command) {
        if self.commands.as_ref().is_some_and(|patterns| !patterns.select(command)) {
            return;
        }
        for param in command.params.iter_mut().filter(|param| self.params.select_param(param)) {
            set(&mut param.sensitive, &self.sensitive);
        }
    }
}

fn set<T: Clone>(field: &mut T, correction: &Option<T>) {
    if let Some(value) = correction {
        field.clone_from(value);
    }
}
