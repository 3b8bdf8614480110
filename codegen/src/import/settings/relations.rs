//! The keys of `[[params]]` that name other parameters or commands.

use serde::Deserialize;

use super::checks;
use super::pattern::{Texts, param_keys};
use crate::Error;
use crate::import::report::{Finding, Findings};
use crate::manifest::{Command, Completion, Manifest, Param};

/// `complete = {…}`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CompleteKeys {
    command: String,
    #[serde(default)]
    list: String,
    #[serde(default)]
    value: String,
    description: Option<String>,
    pass: Option<Texts>,
}

impl CompleteKeys {
    pub(super) fn completion(&self) -> Result<Completion, String> {
        let Self { command, list, value, description, pass } = self.clone();
        checks::pointer("list", &list)?;
        checks::pointer("value", &value)?;
        checks::pointer("description", description.as_deref().unwrap_or_default())?;
        let pass = pass.map(|it| it.as_slice().to_vec()).unwrap_or_default();
        Ok(Completion { command, list, value, description, pass })
    }
}

/// Puts the arguments' own names into the rules, and checks all that names something else. It runs
/// last, when no argument can be taken away any more.
pub(super) fn review(manifest: &mut Manifest, findings: &mut Findings) -> Result<(), Error> {
    manifest.commands.iter_mut().for_each(resolve_names);
    for command in &manifest.commands {
        let refusal = |why: String| {
            Error::new(format!("the settings' [[params]] fail on `{}`: {why}", command.name))
        };
        if let Some(mistake) = command.relation_mistakes().into_iter().next() {
            return Err(refusal(mistake));
        }
        for completion in command.params.iter().filter_map(|param| param.complete.as_ref()) {
            match manifest.command(&completion.command) {
                Some(lister) => completion.check(command, lister).map_err(refusal)?,
                // The project may have it as a struct.
                None => findings.add(Finding::new(format!(
                    "`complete` in the settings names `{}`, which is no imported command",
                    completion.command
                ))),
            }
        }
    }
    Ok(())
}

/// A rule may name a parameter in any way that `match` can.
fn resolve_names(command: &mut Command) {
    if command.params.iter_mut().flat_map(Param::related_names_mut).next().is_none() {
        return;
    }
    let keys: Vec<_> = command.params.iter().map(|it| (it.name.clone(), param_keys(it))).collect();
    for written in command.params.iter_mut().flat_map(Param::related_names_mut) {
        let exact = keys.iter().find(|(name, _)| name == written);
        if let Some((name, _)) = exact.or_else(|| keys.iter().find(|(_, it)| it.contains(written)))
        {
            written.clone_from(name);
        }
    }
}
