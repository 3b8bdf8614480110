//! POSTs that seem only to read. A document can propose them, but only the settings make them reads.

use std::collections::HashMap;

use super::selection::{Selected, Selection};
use super::{Settings, literal};
use crate::import::endpoint;
use crate::import::report::{Finding, Findings};
use crate::manifest::{Command, Effect};

/// Whether each operation seems only to read, by endpoint and ID, since names are given later.
#[derive(Debug, Default)]
pub(in crate::import) struct Proposals(HashMap<(String, Option<String>), bool>);

impl Proposals {
    pub(in crate::import) fn add(&mut self, command: &Command, seems_to_read: bool) {
        // Of two operations that cannot be told apart, one may write.
        *self.0.entry(key(command)).or_insert(true) &= seems_to_read;
    }

    /// Whether `command` is proposed, and the settings leave that open.
    pub(super) fn has(&self, command: &Command, selected: &Selected<'_>) -> bool {
        !selected.states_effect() && self.0.get(&key(command)) == Some(&true)
    }
}

fn key(command: &Command) -> (String, Option<String>) {
    (endpoint(command), command.operation.clone())
}

impl Selected<'_> {
    fn states_effect(&self) -> bool {
        self.read || self.confirm || self.command_rules.iter().any(|(_, it)| it.effect.is_some())
    }
}

impl Settings {
    /// Reports the proposals, and accepts them if it is to. Returns the patterns of those accepted.
    pub(super) fn weigh_proposals(
        &self,
        commands: &mut [Command],
        selection: &Selection<'_>,
        proposals: &Proposals,
        findings: &mut Findings,
    ) -> Vec<String> {
        const CAUTION: &str = "A read is retried and passes a read-only policy, so check each one";
        let mut accepted = Vec::new();
        for (position, command) in commands.iter_mut().enumerate() {
            let selected = &selection.commands[position];
            if !selected.is_imported || !proposals.has(command, selected) {
                continue;
            }
            let label = selection.own_label(position).filter(|_| self.accepts_proposed_reads);
            let finding = if let Some(label) = label {
                accepted.push(literal(label));
                command.effect = Effect::Read;
                Finding::new(format!(
                    "It seems only to read, so the settings list it under `read`. {CAUTION}"
                ))
            } else {
                Finding::new(format!(
                    "It seems only to read, but is a write until the settings say so. {CAUTION}"
                ))
                .fix_command("effect = \"read\"")
            };
            findings.add_for(&*command, finding);
        }
        accepted
    }
}
