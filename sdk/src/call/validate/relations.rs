//! Checks the rules on which arguments go together.
//!
//! Only what the caller gave can break a rule. A setting can meet a need, and a default does
//! neither.

use serde_json::Value;

use super::Input;
use super::problem::{Problem, ProblemKind};
use crate::base::json::Digits;
use crate::manifest::{Command, Location, Param, Relation};

/// A command's rules that apply to one call.
pub(crate) struct Relations<'a> {
    command: &'a Command,
    applying: Vec<Relation<'a>>,
}

impl<'a> Relations<'a> {
    /// `input` has only what the caller gave.
    pub(crate) fn of(command: &'a Command, input: &Input) -> Self {
        let mut applying = command.relations();
        applying.retain(|relation| match relation {
            Relation::Conflict(one, other) => input.is_on(one) && input.is_on(other),
            Relation::Requires(one, _) => input.is_on(one),
            _ => true,
        });
        Self { command, applying }
    }

    /// Only the rules that apply because `param` is given, for one that is given last.
    pub(crate) fn set_off_by(mut self, param: &Param) -> Self {
        self.applying.retain(|relation| match relation {
            Relation::Conflict(one, other) => one.name == param.name || other.name == param.name,
            Relation::Requires(one, _) => one.name == param.name,
            _ => false,
        });
        self
    }

    /// Notes each rule that is broken. `input` has its settings by now, and no defaults yet.
    pub(crate) fn check(&self, input: &mut Input) {
        for relation in &self.applying {
            let is_given = |param: &Param| input.is_on(param) || self.is_changed(param, input);
            let problem = match relation {
                Relation::Conflict(one, other) => {
                    let complaint = format!("cannot be given with {}", input.spelling(other));
                    Problem::invalid(input.spelling(one), complaint)
                }
                Relation::Requires(one, other) if !is_given(other) => {
                    let complaint = format!("is required with {}", input.spelling(one));
                    Problem::new(ProblemKind::Missing, input.usual_spelling(other), complaint)
                }
                Relation::AnyOf(params) if !params.iter().any(|param| is_given(param)) => {
                    let [first, others @ ..] = &params[..] else { continue };
                    let others =
                        others.iter().map(|it| format!("or {} ", input.usual_spelling(it)));
                    let complaint = others.collect::<String>() + "is required";
                    Problem::new(ProblemKind::Missing, input.usual_spelling(first), complaint)
                }
                _ => continue,
            };
            input.problems.push(problem);
            input.server_might_accept = true;
        }
    }

    /// In the body of an update, `false`, `null` and an empty list are changes like any other.
    fn is_changed(&self, param: &Param, input: &Input) -> bool {
        self.command.route.as_ref().is_some_and(|route| route.method.updates())
            && param.location == Some(Location::Body)
            && input.args.contains_key(&param.name)
    }
}

impl Input {
    /// Whether an argument that conflicts with `param` is given.
    pub(crate) fn has_rival_of(&self, param: &Param, command: &Command) -> bool {
        let conflicts = |other: &&Param| {
            param.conflicts_with.contains(&other.name) || other.conflicts_with.contains(&param.name)
        };
        command.params.iter().filter(conflicts).any(|rival| self.is_on(rival))
    }

    /// How to give `param`. The caller's own spelling may be one that turns it off, as `--no-all`.
    fn usual_spelling(&self, param: &Param) -> String {
        if self.on_command_line { param.spelling() } else { param.name.clone() }
    }

    /// Whether `param` is given, and not as `false`, `null` or an empty list. Programs send those
    /// for what they leave out, and `--all=false` must not pass for a choice of what to delete.
    fn is_on(&self, param: &Param) -> bool {
        match self.args.get(&param.name) {
            Some(Value::Null | Value::Bool(false)) => false,
            Some(Value::Array(items)) => {
                !items.is_empty() || matches!(self.digits.at(&param.name), Digits::Packed(_))
            }
            Some(_) => true,
            // One that was typed but did not convert has only a spelling.
            None => self.spellings.contains_key(&param.name),
        }
    }
}
