//! Checks arguments against their schemas, and reports every bad one at once.

mod answers;
mod body;
#[cfg(test)]
mod compatibility;
mod dialect;
mod example;
mod packed;
mod problem;
mod record;
mod relations;
mod value;

use std::collections::{BTreeMap, HashSet};

use agent_cli_codegen::text::split_summary;
use agent_cli_codegen::usage::element;
use serde_json::Value;

pub(crate) use answers::check_answer;
pub(crate) use example::example;
pub(crate) use problem::Problem;
pub(crate) use relations::Relations;
pub(crate) use value::Checker;

use self::problem::{MAX_PROBLEMS, ProblemKind};
use crate::base::json::Digits;
use crate::base::{Error, Result};
use crate::call::Args;
use crate::call::assignment::Assignment;
use crate::call::command::Loaded;
use crate::client::names_file;
use crate::manifest::{BodyKind, Command, Effect, Location, Param};
use crate::schema::Kind;

/// Arguments as a caller gave them, before any check.
#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    pub(crate) args: Args,
    /// Of the numbers in `args`.
    pub(crate) digits: Digits,
    /// How the caller wrote an argument, where that was not by its name.
    pub(crate) spellings: BTreeMap<String, String>,
    /// Whether arguments that are missing should be named as flags.
    pub(crate) on_command_line: bool,
    /// What flags have given, until [`Input::set_nested`] has used it.
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) problems: Vec<Problem>,
    /// Whether a problem is one that `--no-validate` would leave to the server.
    pub(crate) server_might_accept: bool,
}

/// Who decides whether a value is right.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strictness {
    Schema,
    /// Only what no request could be built without is checked here.
    ServerJudges,
}

impl Input {
    pub(crate) fn new(args: Args) -> Self {
        Self { args, ..Self::default() }
    }

    /// Sets an argument whose `value` was read from `text`.
    pub(crate) fn set(&mut self, name: &str, value: Value, text: &str) {
        self.digits.insert(name, Digits::find(&value, text));
        self.args.insert(name.to_owned(), value);
    }

    pub(crate) fn spelling(&self, param: &Param) -> String {
        match self.spellings.get(&param.name) {
            Some(spelling) => spelling.clone(),
            None if self.on_command_line && !self.args.contains_key(&param.name) => {
                param.spelling()
            }
            None => param.name.clone(),
        }
    }

    /// Names the argument in `error` as the caller wrote it.
    pub(crate) fn respell(&self, error: Error) -> Error {
        let Some(name) = error.get_param().map(str::to_owned) else { return error };
        error.respelled(self.spellings.get(&name).unwrap_or(&name))
    }

    /// Puts what was given for an imported command under the arguments that stand for it.
    pub(crate) fn arrange(&mut self, loaded: &Loaded) {
        if loaded.definition.typed.is_none() {
            self.spread_body(&loaded.definition.command, &loaded.types);
            self.fill_twins(&loaded.definition.command, &loaded.types);
        }
    }

    /// Notes every problem, fills in defaults and puts values in their canonical form. Returns the
    /// local files that the arguments name, each with the argument's spelling.
    pub(crate) fn check(
        &mut self,
        loaded: &Loaded,
        strictness: Strictness,
        is_needed: impl Fn(&Param) -> bool,
    ) -> Vec<(String, String)> {
        let command = &loaded.definition.command;
        let is_strict = strictness == Strictness::Schema;
        if is_strict {
            self.drop_unsent_keys(command);
        }
        self.refuse_rival_bodies(command);
        let has_body_fields = self.has_body_fields(command);
        let mut passed_on = self.take_unknown(command, strictness);
        let mut checked = Args::new();
        let mut files = Vec::new();
        for param in &command.params {
            let spelling = self.spelling(param);
            let given = self.args.get_mut(&param.name).map(Value::take);
            self.spellings.insert(param.name.clone(), spelling.clone());
            // Without these there is no URL to send, or nothing to send to it.
            let is_essential = param.location == Some(Location::Path) || param.piped;
            let is_partial = has_body_fields && param.location == Some(Location::WholeBody);
            let Some(mut value) = given.or_else(|| param.default.clone()) else {
                let is_reported = self.problems.iter().any(|problem| problem.param == spelling);
                let is_demanded = param.required && !is_partial && (is_strict || is_essential);
                if is_demanded && is_needed(param) && !is_reported {
                    self.problems.push(Problem::missing(spelling));
                    self.server_might_accept |= !is_essential;
                }
                continue;
            };
            if value.is_null() && command.null_loses_a_filter(param) {
                let complaint =
                    "cannot be sent as null; give it a value, or leave it out if it is optional";
                self.problems.push(Problem::invalid(spelling, complaint));
                continue;
            }
            if !is_partial {
                let mut checker = checker_for(loaded, param, &spelling, strictness);
                match self.digits.take_packed(&param.name) {
                    Some(list) => {
                        let list = checker.check_packed(list, &param.schema);
                        self.digits.insert(&param.name, Digits::Packed(list));
                    }
                    None => check_value(&mut checker, loaded, param, &mut value),
                }
                if is_strict || (param.piped && !value.is_array()) {
                    self.server_might_accept |= !checker.problems.is_empty();
                    self.problems.append(&mut checker.problems);
                }
                let paths = checker.files.into_iter().filter(|path| names_file(param, path));
                files.extend(paths.map(|path| (spelling.clone(), path)));
            }
            checked.insert(param.name.clone(), value);
        }
        checked.append(&mut passed_on);
        self.args = checked;

        let is_whole = |param: &&Param| param.location == Some(Location::WholeBody);
        let mut wholes = command.params.iter().filter(is_whole);
        let lacks_body = command.route.as_ref().is_some_and(|route| route.body_required)
            && wholes.all(|whole| !self.args.contains_key(&whole.name) && is_needed(whole));
        // With a file the body goes in parts, which a schema for JSON does not describe.
        let changes_encoding = !files.is_empty()
            && command.route.as_ref().is_some_and(|route| route.body != BodyKind::Multipart);
        if is_strict
            && (has_body_fields || lacks_body)
            && !changes_encoding
            && self.problems.is_empty()
        {
            self.problems = self.assembled_problems(loaded);
            self.server_might_accept = !self.problems.is_empty();
        }
        files
    }

    /// The keys that `command` does not declare and that are to be passed on. Any other is a problem.
    fn take_unknown(&mut self, command: &Command, strictness: Strictness) -> Args {
        let known: HashSet<_> = command.params.iter().map(|param| &param.name).collect();
        let unknown: Vec<_> =
            self.args.keys().filter(|key| !known.contains(key)).cloned().collect();
        let mut passed_on = Args::new();
        for key in unknown {
            if strictness == Strictness::ServerJudges || self.passes_on(command, &key) {
                let value = self.args[&key].take();
                passed_on.insert(key, value);
            } else if self.problems.len() < MAX_PROBLEMS {
                let names = command.params.iter().map(|param| param.name.as_str());
                self.problems.push(Problem::unknown(key.clone(), &key, names));
                self.server_might_accept = true;
            }
        }
        passed_on
    }

    /// Adds `hint` to the problem that `param` is missing, if there is that problem.
    pub(crate) fn hint_if_missing(&mut self, param: &Param, hint: String) {
        let spelling = self.spelling(param);
        let is_it = |it: &&mut Problem| it.kind == ProblemKind::Missing && it.param == spelling;
        if let Some(problem) = self.problems.iter_mut().find(is_it) {
            problem.hint = Some(hint);
        }
    }

    /// One error for all problems. `fallback` is the hint if none of them has its own.
    pub(crate) fn verdict(&self, fallback: impl FnOnce() -> String) -> Result<()> {
        problem::combined(&self.problems, fallback).map_or(Ok(()), Err)
    }
}

fn checker_for<'a>(
    loaded: &'a Loaded,
    param: &'a Param,
    spelling: &str,
    strictness: Strictness,
) -> Checker<'a> {
    let is_typed = loaded.definition.typed.is_some();
    let mut checker = Checker::new(&loaded.types, spelling);
    // A mistyped key in the filter of a delete could make it match everything. A record from a pipe
    // has more fields than its consumer wants.
    let destroys = loaded.definition.command.effect == Effect::Destructive;
    checker.refuses_unknown_keys = (is_typed || destroys) && !param.piped;
    checker.hides_values = param.sensitive;
    checker.is_lenient = !is_typed;
    let element = element(&param.schema, &loaded.types);
    if matches!(element.kind, Kind::String { pattern: Some(_), .. }) {
        let (summary, _) = split_summary(&param.schema.description);
        checker.pattern_hint = (!summary.is_empty()).then(|| summary.to_string());
    }
    checker.null_removes_keys = !is_typed && loaded.definition.command.null_removes_keys();
    checker.drops_read_only = !is_typed
        && strictness == Strictness::Schema
        && matches!(param.location, Some(Location::Body | Location::WholeBody));
    checker
}

fn check_value<'a>(
    checker: &mut Checker<'a>,
    loaded: &Loaded,
    param: &'a Param,
    value: &mut Value,
) {
    let is_typed = loaded.definition.typed.is_some();
    // A record's ID may be a number where the path asks for text. In a URL they are the same.
    let wants_text = matches!(loaded.types.resolve(&param.schema).kind, Kind::String { .. });
    if !is_typed
        && param.location == Some(Location::Path)
        && wants_text
        && (value.is_i64() || value.is_u64())
    {
        *value = value.to_string().into();
    }
    let may_clear = !is_typed && param.may_be_cleared();
    if !(may_clear && value.is_null()) {
        checker.check(value, &param.schema);
    }
    if value.as_array().is_some_and(|items| items.len() == 1) {
        let item = format!("{}[0]", param.spelling());
        for problem in &mut checker.problems {
            problem.is_only_item = problem.param == item;
        }
    }
}
