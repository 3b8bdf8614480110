//! Which arguments a person can be asked for, and whether an answer fits.

use agent_cli_codegen::usage::element;
use serde_json::Value;

use super::problem::{ProblemKind, combined};
use super::{Input, Strictness, check_value, checker_for};
use crate::call::command::Loaded;
use crate::call::place::Place;
use crate::call::slip::Slip;
use crate::client::names_file;
use crate::manifest::Param;
use crate::schema::Kind;

impl Input {
    /// The first required argument that is missing. `None` also if the call would be refused
    /// whatever the answers, so that nobody types them in vain.
    pub(crate) fn next_to_ask<'a>(
        &self,
        loaded: &'a Loaded,
        strictness: Strictness,
        is_needed: impl Fn(&Param) -> bool,
    ) -> Option<&'a Param> {
        if !self.on_command_line || !self.problems.is_empty() {
            return None;
        }
        let mut trial = Self::new(self.args.clone());
        trial.digits.clone_from(&self.digits);
        trial.spellings.clone_from(&self.spellings);
        trial.on_command_line = true;
        trial.check(loaded, strictness, is_needed);

        let params = loaded.definition.command.ordered_params();
        let mut missing: Vec<_> = params
            .into_iter()
            .filter(|param| !self.args.contains_key(&param.name) && fits_a_line(loaded, param))
            .collect();
        let names = |param: &Param, spelling: &str| param.spelling() == spelling;
        let can_be_mended = trial.problems.iter().all(|problem| {
            problem.kind == ProblemKind::Missing
                && missing.iter().any(|param| names(param, &problem.param))
        });
        missing.retain(|param| trial.problems.iter().any(|problem| names(param, &problem.param)));
        missing.first().copied().filter(|_| can_be_mended)
    }
}

fn fits_a_line(loaded: &Loaded, param: &Param) -> bool {
    let kind = &element(&param.schema, &loaded.types).kind;
    let is_json = matches!(kind, Kind::Object { .. } | Kind::Array { .. } | Kind::Tuple(_));
    !param.piped && !is_json
}

/// The local files that `value` names, or else a sentence that says what is wrong with it. It was
/// read from `text`, which is judged as a flag's would be.
pub(crate) fn check_answer(
    loaded: &Loaded,
    param: &Param,
    text: &str,
    value: &mut Value,
) -> Result<Vec<String>, String> {
    let spelling = param.spelling();
    let mut checker = checker_for(loaded, param, &spelling, Strictness::Schema);
    check_value(&mut checker, loaded, param, value);
    let place = Place::of(param, &loaded.types);
    if !loaded.definition.command.local
        && let Some(slip) = Slip::find(&[text], &place, &param.schema, loaded)
    {
        checker.problems.push(slip.problem(&[text], &place, &spelling, loaded));
    }
    match combined(&checker.problems, String::new) {
        Some(error) => Err(error.to_string()),
        None => Ok(checker.files.into_iter().filter(|path| names_file(param, path)).collect()),
    }
}
