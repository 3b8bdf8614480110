//! Which settings select which commands. It is worked out once, with a lookup for each pattern.

use std::collections::BTreeSet;

use serde_json::Value;

use super::pattern::{Index, command_keys, matches, param_keys};
use super::rules::{CommandRule, ParamRule};
use super::{PagingRule, Settings};
use crate::import::entries;
use crate::import::report::{Finding, Findings, Subject};
use crate::manifest::{Command, Param};

/// What the settings say of each command, in the commands' order.
pub(in crate::import) struct Selection<'a> {
    pub(super) commands: Vec<Selected<'a>>,
    settings: &'a Settings,
    index: Index,
}

/// What the settings say of one command. A rule comes with its number in the file.
pub(super) struct Selected<'a> {
    pub(super) is_imported: bool,
    pub(super) confirm: bool,
    pub(super) read: bool,
    pub(super) paging: Option<&'a PagingRule>,
    pub(super) command_rules: Vec<(usize, &'a CommandRule)>,
    pub(super) param_rules: Vec<(usize, &'a ParamRule)>,
    subject: Subject,
    keys: Vec<String>,
}

impl<'a> Selection<'a> {
    /// Reports each pattern that matches nothing.
    pub(in crate::import) fn new(
        settings: &'a Settings,
        commands: &[Command],
        findings: &mut Findings,
    ) -> Self {
        let unselected = |command| Selected {
            is_imported: settings.include.is_empty(),
            confirm: false,
            read: false,
            paging: None,
            command_rules: Vec::new(),
            param_rules: Vec::new(),
            subject: Subject::from(command),
            keys: command_keys(command),
        };
        let selected: Vec<_> = commands.iter().map(unselected).collect();
        let index = Index::new(selected.iter().map(|it| it.keys.clone()));
        let mut this = Self { commands: selected, settings, index };

        this.mark(&settings.include, findings, |it| it.is_imported = true);
        this.mark(&settings.exclude, findings, |it| it.is_imported = false);
        this.mark(&settings.confirm, findings, |it| it.confirm = true);
        this.mark(&settings.read, findings, |it| it.read = true);
        // The longest pattern is the most particular, so it comes last.
        let mut paging: Vec<_> = settings.paging.iter().collect();
        paging.sort_by_key(|(pattern, _)| pattern.len());
        for (pattern, rule) in paging {
            this.mark(std::slice::from_ref(pattern), findings, |it| it.paging = Some(rule));
        }
        for (number, rule) in settings.commands.iter().enumerate() {
            this.mark(rule.commands.as_slice(), findings, |it| {
                it.command_rules.push((number, rule))
            });
        }
        if !settings.params.is_empty() {
            this.mark_params(commands, findings);
        }
        this
    }

    fn find(&self, patterns: &[String], findings: &mut Findings) -> BTreeSet<usize> {
        let mut positions = BTreeSet::new();
        for pattern in patterns {
            let found = self.index.find(pattern);
            if found.is_empty() {
                findings.add(unmatched(pattern, "operation"));
            }
            positions.extend(found);
        }
        positions
    }

    fn mark(
        &mut self,
        patterns: &[String],
        findings: &mut Findings,
        change: impl Fn(&mut Selected<'a>),
    ) {
        for position in self.find(patterns, findings) {
            change(&mut self.commands[position]);
        }
    }

    fn mark_params(&mut self, commands: &[Command], findings: &mut Findings) {
        let by_param = Index::new(commands.iter().map(|it| it.params.iter().flat_map(param_keys)));
        for (number, rule) in self.settings.params.iter().enumerate() {
            let scope = rule.commands.as_ref().map(|it| self.find(it.as_slice(), findings));
            let mut positions = BTreeSet::new();
            for pattern in rule.params.as_slice() {
                let mut found = match &scope {
                    Some(scope) => scope.clone(),
                    None => by_param.find(pattern).into_iter().collect(),
                };
                found.retain(|&it| commands[it].params.iter().any(|it| rule.selects(pattern, it)));
                if found.is_empty() {
                    findings.add(unmatched(pattern, "parameter"));
                }
                positions.extend(found);
            }
            for position in positions {
                self.commands[position].param_rules.push((number, rule));
            }
        }
    }

    /// The `[[commands]]` rules that select the command that `subject` is.
    pub(in crate::import) fn rules_for(&self, subject: &Subject) -> Vec<&'a CommandRule> {
        let rules = self.positions_of(subject).into_iter().take(1);
        rules.flat_map(|it| &self.commands[it].command_rules).map(|(_, rule)| *rule).collect()
    }

    /// The commands that `subject` stands for. Several operations may share its endpoint.
    pub(in crate::import) fn positions_of(&self, subject: &Subject) -> Vec<usize> {
        let mut positions = self.index.get(subject.operation().unwrap_or(subject.key())).to_vec();
        if subject.operation().is_some() {
            positions.retain(|&it| self.commands[it].subject.key() == subject.key());
        }
        // A rule may have changed its summary since.
        let is_same = |position: &usize| self.commands[*position].subject == *subject;
        if positions.iter().any(is_same) {
            positions.retain(is_same);
        }
        positions
    }

    pub(in crate::import) fn is_imported(&self, position: usize) -> bool {
        self.commands[position].is_imported
    }

    /// What to call a command so that no other is meant: its endpoint, or else its ID or its name.
    pub(in crate::import) fn label(&self, position: usize) -> &str {
        let last = self.commands[position].keys.last();
        self.own_label(position).or(last.map(String::as_str)).unwrap_or_default()
    }

    /// The same, unless even its name would mean another too.
    pub(super) fn own_label(&self, position: usize) -> Option<&str> {
        let mut keys = self.commands[position].keys.iter().map(String::as_str);
        keys.find(|key| self.index.get(key) == [position])
    }

    /// Whether the settings have decided the top-level keys of `fix`.
    pub(in crate::import) fn answers(&self, fix: &Value) -> bool {
        decides(&self.settings.written, fix)
    }

    /// Whether they have decided the keys of `fix` for the command at `position`.
    pub(in crate::import) fn answers_for_command(&self, position: usize, fix: &Value) -> bool {
        let selected = &self.commands[position];
        let has = |key| fix.get(key).is_some();
        let rules = &self.settings.written["commands"];
        ((selected.read || selected.confirm) && (has("effect") || has("confirm")))
            || (selected.paging.is_some() && has("paging"))
            || selected.command_rules.iter().any(|(number, _)| decides(&rules[number], fix))
    }

    /// The same for its parameter `name`.
    pub(in crate::import) fn answers_for_param(
        &self,
        position: usize,
        name: &str,
        fix: &Value,
    ) -> bool {
        let keys = param_keys(&Param::new(name));
        let is_named = |it: &String| keys.iter().any(|key| matches(it, key));
        self.commands[position].param_rules.iter().any(|(number, rule)| {
            let written = &self.settings.written["params"][number];
            rule.params.as_slice().iter().any(is_named)
                && (rule.hidden == Some(true) || decides(written, fix))
        })
    }
}

fn unmatched(pattern: &str, kind: &str) -> Finding {
    Finding::new(format!("The pattern `{pattern}` in the settings matches no {kind}"))
}

/// Whether `written` sets a key that `fix` proposes, to any value: "no" is an answer too. A list
/// or a table may be about other things, so it must share the proposal's items or one of its keys.
fn decides(written: &Value, fix: &Value) -> bool {
    // `in` only narrows what a rule selects.
    entries(fix).filter(|(key, _)| *key != "in").any(|(key, proposed)| {
        match (&written[key], proposed) {
            (Value::Null, _) => false,
            (Value::Array(items), Value::Array(proposed)) => {
                proposed.iter().all(|item| items.contains(item))
            }
            (Value::Object(table), Value::Object(proposed)) => {
                proposed.keys().any(|key| table.contains_key(key))
            }
            _ => true,
        }
    })
}
