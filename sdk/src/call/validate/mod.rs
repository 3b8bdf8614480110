//! Checks arguments against their schemas, and reports every bad one at once.

mod example;
mod problem;
mod value;

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

pub(crate) use example::example;
pub(crate) use problem::Problem;
pub(crate) use value::Checker;

use self::problem::MAX_PROBLEMS;
use crate::base::json::Digits;
use crate::base::{Error, Result};
use crate::call::Args;
use crate::call::command::Loaded;
use crate::manifest::{Command, Location, Param};

/// Arguments as a caller gave them, before any check.
#[derive(Debug, Default)]
pub(crate) struct Input {
    pub(crate) args: Args,
    /// Of the numbers in `args`.
    pub(crate) digits: Digits,
    /// How the caller wrote an argument, where that was not by its name.
    pub(crate) spellings: BTreeMap<String, String>,
    /// Whether arguments that are missing should be named as flags.
    pub(crate) on_command_line: bool,
    pub(crate) problems: Vec<Problem>,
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
        let mut checked = self.take_unknown(command, strictness);
        let mut files = Vec::new();
        for param in &command.params {
            let spelling = self.spelling(param);
            let given = self.args.get_mut(&param.name).map(Value::take);
            self.spellings.insert(param.name.clone(), spelling.clone());
            // Without these there is no URL to send, or nothing to send to it.
            let is_essential = param.location == Some(Location::Path) || param.piped;
            let Some(mut value) = given.or_else(|| param.default.clone()) else {
                let is_reported = self.problems.iter().any(|problem| problem.param == spelling);
                if param.required && (is_strict || is_essential) && is_needed(param) && !is_reported
                {
                    self.problems.push(Problem::missing(spelling));
                }
                continue;
            };
            let mut checker = check_value(loaded, param, &spelling, &mut value);
            if is_strict || (param.piped && !value.is_array()) {
                self.problems.append(&mut checker.problems);
            }
            files.extend(checker.files.into_iter().map(|path| (spelling.clone(), path)));
            checked.insert(param.name.clone(), value);
        }
        self.args = checked;
        files
    }

    /// The arguments that `command` does not declare, if they are to be passed on.
    fn take_unknown(&mut self, command: &Command, strictness: Strictness) -> Args {
        let known: HashSet<_> = command.params.iter().map(|param| &param.name).collect();
        let unknown = self.args.iter_mut().filter(|(key, _)| !known.contains(key));
        if strictness == Strictness::ServerJudges {
            return unknown.map(|(key, value)| (key.clone(), value.take())).collect();
        }
        for (key, _) in unknown.take(MAX_PROBLEMS) {
            let names = command.params.iter().map(|param| param.name.as_str());
            self.problems.push(Problem::unknown(key.clone(), key, names));
        }
        Args::new()
    }

    /// One error for all problems. `fallback` is the hint if none of them has its own.
    pub(crate) fn verdict(&self, fallback: impl FnOnce() -> String) -> Result<()> {
        problem::combined(&self.problems, fallback).map_or(Ok(()), Err)
    }
}

fn check_value<'a>(
    loaded: &'a Loaded,
    param: &'a Param,
    spelling: &str,
    value: &mut Value,
) -> Checker<'a> {
    let is_typed = loaded.definition.typed.is_some();
    let mut checker = Checker::new(&loaded.types, spelling);
    // A record from a pipe has more fields than its consumer wants.
    checker.refuses_unknown_keys = is_typed && !param.piped;
    checker.hides_values = param.sensitive;
    // Documents seldom say which fields a `null` clears, so that is left to the server.
    let may_clear = !is_typed && !param.required && param.location != Some(Location::Path);
    if !(may_clear && value.is_null()) {
        checker.check(value, &param.schema);
    }
    checker
}
