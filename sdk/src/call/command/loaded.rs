//! One command, built and ready to run.

use agent_cli_codegen::usage::{signature_within, synopsis};

use super::Definition;
use crate::base::{Error, Result};
use crate::host::Caller;
use crate::manifest::{Effect, SecretFinder, Surface};
use crate::schema::Types;

/// A longer signature lists only the arguments that a caller cannot do without.
const LONGEST_SIGNATURE: usize = 400;
/// Even those are cut here, as one of them may have hundreds of values.
const MOST_BYTES: usize = 2000;

pub(crate) struct Loaded {
    pub(crate) definition: Definition,
    /// At least the types of its arguments, and those of its results if they hold a secret.
    pub(crate) types: Types,
    /// The index of the plugin that added it.
    pub(crate) owner: Option<usize>,
    pub(crate) role: Role,
}

/// Whether a command is a call like any other, or one that runs other calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Call,
    /// It runs the calls that it is given, and passes a dry run on to them.
    Batch,
    /// It runs other calls side by side for as long as it lasts, as `mcp serve` does.
    Server,
}

impl Loaded {
    /// Refuses a caller who comes by a surface that it is not on.
    pub(crate) fn require_on(&self, surface: Surface) -> Result<()> {
        let command = &self.definition.command;
        // A script may pass `--expect-cli` too, and so look like an SDK to a built-in.
        let is_scripted = surface == Surface::Sdk && command.local && command.is_on(Surface::Cli);
        if command.is_on(surface) || is_scripted {
            return Ok(());
        }
        Err(Error::invalid(format!("`{}` is not available {}", command.name, surface.place())))
    }

    /// The mistake of a write that returns a secret, and does not say what becomes of it. Either
    /// guess could do harm.
    pub(crate) fn undeclared_secret(&self) -> Option<&'static str> {
        let command = &self.definition.command;
        let is_undeclared = self.definition.typed.is_some()
            && command.effect != Effect::Read
            && command.secrets.is_none()
            && SecretFinder::new(&self.types).is_returned_by(command);
        is_undeclared.then_some(
            "it writes and returns a secret field, so it needs `secrets = \"issued\"` to show a \
             new secret, or `secrets = \"masked\"`",
        )
    }

    /// How `cli` calls it, on one line.
    pub(crate) fn usage(&self, cli: &str) -> String {
        let mut command = self.definition.command.clone();
        let mut arguments = signature_within(&command, &self.types, MOST_BYTES);
        let count = command.params.len();
        command.params.retain(|param| param.required || param.position.is_some());
        if arguments.len() > LONGEST_SIGNATURE && command.params.len() < count {
            arguments =
                format!("{} [OPTIONS]", signature_within(&command, &self.types, MOST_BYTES));
        }
        format!("{cli} {} {}", command.name, arguments.trim_start()).trim_end().to_owned()
    }

    /// The hint for a caller who got the arguments wrong. A program gets every argument, which
    /// saves it a call.
    pub(crate) fn usage_hint(&self, cli: &str, caller: Caller) -> String {
        if caller != Caller::Person {
            return format!("Usage: {}", self.usage(cli));
        }
        let command = &self.definition.command;
        let line = format!("{cli} {}", command.name);
        format!("Usage: {line} {}\nRun `{line} --help` for more", synopsis(command, &self.types))
    }
}
