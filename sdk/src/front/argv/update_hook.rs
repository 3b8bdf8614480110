//! Where the update notice joins a run. It is a trait so that a CLI without one has none of its code.

use std::sync::Arc;

use serde_json::json;

use super::CommandLine;
use crate::base::Reporter;
use crate::call::Invocation;
use crate::call::app::App;
use crate::call::command::Role;
use crate::host::{Caller, Host};
use crate::present::{Format, Stderr};

/// The only argument of the process that checks for a newer release.
pub(crate) const UPDATE_CHECK_FLAG: &str = "--cli-update-check";

pub(crate) trait UpdateHook: Send + Sync {
    /// Starts a check if one is due, and gives the notice if that is. `words` has just succeeded.
    fn after_result(&self, run: &CommandLine, host: &Host, words: &[String]) -> Option<String>;

    /// Asks for the latest release, and stores the answer.
    fn check(&self, run: &CommandLine, host: &Host);

    /// For `Cli::check`.
    fn mistakes(&self, app: &App) -> Vec<String>;
}

/// The CLI's hook, if its author has switched the notice on.
pub(crate) fn update_hook(app: &App) -> Option<&dyn UpdateHook> {
    app.extensions.get::<Arc<dyn UpdateHook>>().map(|hook| &**hook)
}

/// Whether a person at a terminal reads the result of `invocation`, and nothing else does.
pub(super) fn is_for_a_reader(invocation: &Invocation, format: Format, host: &Host) -> bool {
    let command = &invocation.command.definition.command;
    let serves_programs = invocation.command.role != Role::Call
        || invocation.options.is_from_sdk
        || (command.local && command.usual_name() == "completions");
    let is_watched = format == Format::Text && host.terminal.stdout && host.terminal.stderr;
    is_watched && !serves_programs && !invocation.options.dry_run
}

impl CommandLine {
    pub(super) fn tell_of_update(&self, hook: &dyn UpdateHook, host: Host, words: &[String]) {
        if let Some(message) = hook.after_result(self, &host, words) {
            // The result may have left its last line open.
            host.write_stderr("\n");
            Stderr::new(host, Caller::Person, false).notice(json!({"message": message}));
        }
    }
}
