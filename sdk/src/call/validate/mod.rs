//! Checks arguments against their schemas, and reports every bad one at once.

mod example;
mod value;

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

pub(crate) use example::example;
pub(crate) use value::Checker;

use self::value::MAX_PROBLEMS;
use crate::base::error::nearest;
use crate::base::{Error, Result};
use crate::call::Args;
use crate::call::command::Loaded;
use crate::manifest::{Location, Param};

/// Arguments as a caller gave them, before any check.
#[derive(Debug, Default)]
pub(crate) struct Given {
    pub(crate) args: Args,
    /// How the caller wrote an argument, where that was not by its name.
    pub(crate) spellings: BTreeMap<String, String>,
    /// Whether arguments that are missing should be named as flags.
    pub(crate) on_command_line: bool,
    pub(crate) problems: Vec<Problem>,
}

#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) param: String,
    pub(crate) subtype: &'static str,
    /// Continues the sentence that `param` starts.
    pub(crate) complaint: String,
    pub(crate) hint: Option<String>,
}

impl Problem {
    pub(crate) fn invalid(param: impl Into<String>, complaint: impl Into<String>) -> Self {
        Self {
            param: param.into(),
            subtype: "invalid_argument",
            complaint: complaint.into(),
            hint: None,
        }
    }

    pub(crate) fn missing(param: impl Into<String>) -> Self {
        Self { subtype: "missing_required", ..Self::invalid(param, "is required") }
    }

    fn unknown<'a>(param: String, key: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let hint = nearest(key, known).map(|name| format!("Did you mean `{name}`?"));
        Self { hint, ..Self::invalid(param, "is not a known key") }
    }
}

impl Given {
    pub(crate) fn spelling(&self, param: &Param) -> String {
        match self.spellings.get(&param.name) {
            Some(spelling) => spelling.clone(),
            None if self.on_command_line && !self.args.contains_key(&param.name) => {
                param.spelling()
            }
            None => param.name.clone(),
        }
    }

    /// Notes every problem, fills in defaults and puts values in their canonical form. Returns the
    /// local files that the arguments name, each with the argument's spelling.
    pub(crate) fn check(
        &mut self,
        loaded: &Loaded,
        is_needed: impl Fn(&Param) -> bool,
    ) -> Vec<(String, String)> {
        let command = &loaded.definition.command;
        let is_typed = loaded.definition.typed.is_some();
        let known: HashSet<_> = command.params.iter().map(|param| &param.name).collect();
        for key in self.args.keys().filter(|key| !known.contains(key)).take(MAX_PROBLEMS) {
            let names = command.params.iter().map(|param| param.name.as_str());
            self.problems.push(Problem::unknown(key.clone(), key, names));
        }
        let mut checked = Args::new();
        let mut files = Vec::new();
        for param in &command.params {
            let spelling = self.spelling(param);
            let given = self.args.get_mut(&param.name).map(Value::take);
            self.spellings.insert(param.name.clone(), spelling.clone());
            let Some(mut value) = given.or_else(|| param.default.clone()) else {
                let is_reported = || self.problems.iter().any(|problem| problem.param == spelling);
                if param.required && is_needed(param) && !is_reported() {
                    self.problems.push(Problem::missing(spelling));
                }
                continue;
            };
            // Documents seldom say which fields a `null` clears, so that is left to the server.
            let clears = !is_typed && !param.required && param.location != Some(Location::Path);
            if !(clears && value.is_null()) {
                let mut checker = Checker::new(&loaded.types, &spelling);
                // A record from a pipe has more fields than its consumer wants.
                checker.refuses_unknown_keys = is_typed && !param.piped;
                checker.hides_values = param.sensitive;
                checker.check(&mut value, &param.schema);
                self.problems.append(&mut checker.problems);
                files.extend(checker.files.into_iter().map(|path| (spelling.clone(), path)));
            }
            checked.insert(param.name.clone(), value);
        }
        self.args = checked;
        files
    }

    /// One error for all problems. `fallback` is the hint if none of them has its own.
    pub(crate) fn verdict(&self, fallback: impl FnOnce() -> String) -> Result<()> {
        const MOST: usize = 20;
        let Some(first) = self.problems.first() else { return Ok(()) };
        let shown = || self.problems.iter().take(MOST);
        let name = |it: &Problem| agent_cli_codegen::text::shorten(&it.param, 100).into_owned();
        let sentence = |it: &Problem| format!("{} {}", name(it), it.complaint);
        let mut message = shown().map(sentence).collect::<Vec<_>>().join("; ");
        if self.problems.len() > MOST {
            message.push_str("; and more");
        }
        let hint = self.problems.iter().find_map(|problem| problem.hint.clone());
        let error = Error::validation(first.subtype, message)
            .hint(hint.unwrap_or_else(fallback))
            .param(name(first));
        if self.problems.len() == 1 {
            return Err(error);
        }
        let params = shown().map(|it| json!({"param": name(it), "message": it.complaint}));
        Err(error.with("params", params.collect::<Value>()))
    }
}
