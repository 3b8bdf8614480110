//! Hands each operation its `[[commands]]` rules, for the keys that change how it is read.
//!
//! A rule may select by a command's name, which follows from reading. So where the settings have
//! such a key, the operations are first read and named without it.

use super::Source;
use super::document::Document;
use crate::Error;
use crate::import::report::{Findings, Subject};
use crate::import::settings::{CommandRule, Selection};
use crate::import::{Importer, Operation, naming};

impl<'a> Source<'a> {
    /// What the last rule that has `key` says. `CommandRule::changes_reading` must list that key.
    pub(super) fn setting<T>(&self, key: impl Fn(&'a CommandRule) -> Option<T>) -> Option<T> {
        self.rules.iter().rev().copied().find_map(key)
    }
}

pub(super) fn attach<'a>(
    sources: &mut [Source<'a>],
    importer: &Importer<'a>,
    document: &Document,
    read: impl Fn(usize, &Source<'_>) -> Option<Operation>,
) -> Result<(), Error> {
    if !importer.settings.changes_reading() {
        return Ok(());
    }
    let mut operations = Vec::new();
    let mut subjects = Vec::new();
    document.budget.on_trial(|| -> Result<(), Error> {
        for (index, source) in sources.iter().enumerate() {
            let operation = read(index, source);
            document.budget.check()?;
            subjects.push(operation.as_ref().map(|it| Subject::from(&it.command)));
            operations.extend(operation);
        }
        Ok(())
    })?;
    // The real reading makes the same findings again.
    let findings = &mut Findings::default();
    let commands =
        naming::assign(operations, &importer.earlier_names, importer.settings, findings)?;
    let selection = Selection::new(importer.settings, &commands, findings);
    for (source, subject) in sources.iter_mut().zip(subjects) {
        source.rules = subject.map(|it| selection.rules_for(&it)).unwrap_or_default();
    }
    Ok(())
}
