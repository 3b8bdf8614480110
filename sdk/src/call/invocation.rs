//! One call, as a front end hands it to a session.

use std::sync::Arc;

use super::command::Loaded;
use super::options::{Flags, Options};
use super::validate::Input;
use crate::base::Reporter;
use crate::host::Caller;
use crate::manifest::Flag;

pub(crate) struct Invocation {
    pub(crate) command: Arc<Loaded>,
    pub(crate) input: Input,
    pub(crate) options: Options,
    pub(crate) caller: Caller,
    /// Where the call's notices and progress go.
    pub(crate) reporter: Arc<dyn Reporter>,
}

impl Invocation {
    /// The start of every call. A flag that `command` cannot honour joins the problems of `input`,
    /// so that the caller hears of them all at once.
    pub(crate) fn new(
        command: Arc<Loaded>,
        mut input: Input,
        flags: Flags,
        caller: Caller,
        reporter: Arc<dyn Reporter>,
    ) -> Self {
        let may_wait = caller == Caller::Person && !flags.contains_key(&Flag::NoAwait);
        let called = &command.definition.command;
        let mut options = Options::parse(flags, called, &mut input.problems);
        options.awaits |= may_wait && called.task.as_ref().is_some_and(|task| task.people_wait);
        Self { command, input, options, caller, reporter }
    }
}
