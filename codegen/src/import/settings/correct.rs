//! Applies to one command the rules that select it, and names the rule that cannot work.

use std::collections::HashSet;

use super::pattern::{Texts, matches, param_keys};
use super::rules::ParamRule;
use super::selection::Selected;
use super::{bodies, piped};
use crate::Error;
use crate::import::report::toml_text;
use crate::manifest::{Command, Param, Returns};
use crate::schema::{Schema, Types};
use crate::text::unescape_step;

impl Selected<'_> {
    /// Applies the `[[commands]]` rules, and then the `[[params]]` rules.
    pub(super) fn correct(&self, command: &mut Command, types: &Types) -> Result<(), Error> {
        for (_, rule) in &self.command_rules {
            let applied = rule.answers().apply(command, types).and_then(|()| rule.apply(command));
            applied.map_err(|why| refusal("commands", &rule.commands, command, why))?;
        }
        if self.param_rules.is_empty() {
            return Ok(());
        }
        command.assign_flags();
        // Chosen before any rule is applied, since a rule can change what another would match.
        let mut chosen = Vec::new();
        for (_, rule) in &self.param_rules {
            for pattern in rule.params.as_slice() {
                let params = command.params.iter().filter(|param| rule.selects(pattern, param));
                chosen.extend(params.map(|param| (*rule, param.name.clone())));
            }
        }
        let first_free_position = command.params.len();
        let mut hidden = HashSet::new();
        for (position, (rule, name)) in (first_free_position..).zip(&chosen) {
            let Some(param) = command.params.iter_mut().find(|it| it.name == *name) else {
                continue;
            };
            rule.apply(param, position, types).map_err(|why| rule.refusal(name, command, &why))?;
            match rule.hidden {
                Some(true) => hidden.insert(name),
                Some(false) => hidden.remove(name),
                None => false,
            };
        }
        for (rule, name) in chosen.iter().filter(|(it, _)| it.hidden == Some(true)) {
            let is_needed = |param: &Param| param.required || param.default.is_some();
            if hidden.contains(name) && command.param(name).is_some_and(is_needed) {
                let why = "what is required, or has a default to send, cannot be `hidden`";
                return Err(rule.refusal(name, command, why));
            }
        }
        command.params.retain(|param| !hidden.contains(&param.name));
        // Or what was hidden could still be sent, as a key that names no argument.
        if let Some(route) = command.route.as_mut().filter(|_| !hidden.is_empty()) {
            route.open_body = false;
        }
        for (rule, name) in &chosen {
            let Some(param) = command.param(name) else { continue };
            rule.check(param, command, types).map_err(|why| rule.refusal(name, command, &why))?;
        }
        let fixed = chosen.iter().filter(|(rule, _)| rule.fixed.is_some());
        bodies::fix(command, &fixed.map(|(_, name)| name).collect());
        Ok(())
    }

    /// Does what depends on whether the command is paged, and checks the `[[commands]]` rules.
    pub(super) fn finish(&self, command: &mut Command, types: &Types) -> Result<(), Error> {
        let data = self.command_rules.iter().rev().find_map(|(_, rule)| rule.data.as_ref());
        // Paging has already narrowed the output of a paged command.
        if let Some(data) = data.filter(|_| command.returns != Returns::Pages)
            && let Some(route) = &mut command.route
        {
            route.data.clone_from(data);
            command.output = type_at(&command.output, data, types).cloned().unwrap_or_default();
        }
        if let Some((_, rule)) = self.param_rules.iter().rfind(|(_, it)| it.piped == Some(true)) {
            piped::gather(command).map_err(|why| refusal("params", &rule.params, command, why))?;
        }
        if !self.param_rules.is_empty() {
            close_gaps(&mut command.params);
        }
        for (_, rule) in &self.command_rules {
            rule.check(command).map_err(|why| refusal("commands", &rule.commands, command, why))?;
        }
        Ok(())
    }
}

impl ParamRule {
    /// Whether `pattern`, which is one of its own, selects `param`.
    pub(super) fn selects(&self, pattern: &str, param: &Param) -> bool {
        self.location.is_none_or(|location| param.location == Some(location))
            && param_keys(param).iter().any(|key| matches(pattern, key))
    }

    fn refusal(&self, param: &str, command: &Command, why: &str) -> Error {
        refusal("params", &self.params, command, format!("for `{param}`, {why}"))
    }
}

fn refusal(table: &str, patterns: &Texts, command: &Command, why: String) -> Error {
    let patterns = match patterns.as_slice() {
        [] => "[]".to_owned(),
        [only] => toml_text(only),
        [first, ..] => format!("[{}, …]", toml_text(first)),
    };
    let name = &command.name;
    Error::new(format!(
        "the settings' [[{table}]] with match = {patterns} fails on `{name}`: {why}"
    ))
}

/// The type of what `pointer` leads to in a value of `schema`, if the document says.
pub(super) fn type_at<'a>(
    schema: &'a Schema,
    pointer: &str,
    types: &'a Types,
) -> Option<&'a Schema> {
    pointer.split('/').skip(1).map(unescape_step).try_fold(schema, |schema, key| {
        let field = types.fields(schema).into_iter().find(|field| field.name == key);
        field.map(|it| &it.schema).or_else(|| key.parse::<usize>().ok().and(types.items(schema)))
    })
}

/// Numbers the positionals from 0 again.
fn close_gaps(params: &mut [Param]) {
    let mut positions: Vec<_> = params.iter_mut().filter_map(|it| it.position.as_mut()).collect();
    positions.sort();
    for (number, position) in positions.into_iter().enumerate() {
        *position = number;
    }
}
