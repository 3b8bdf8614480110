//! Answers a call of one of the tools that a server offers.

use std::sync::Arc;
use std::time::Instant;

use agent_cli_codegen::text::one_line;
use agent_cli_codegen::tools::{Job, Tool, USUAL_MAX_BYTES, effect};
use tokio_util::sync::CancellationToken;

use super::offer::Offer;
use crate::base::{Error, Json, Result};
use crate::call::Context;
use crate::call::options::{Flags, byte_count};
use crate::front::tool::arguments::{Written, read, read_inner, respell, split, take_text};
use crate::front::tool::{ShowProgress, ToolCall, ToolReporter};
use crate::manifest::{Command, Effect, Flag, Surface};
use crate::present::explain::Extent;
use crate::present::{Budget, Envelope, explain};

/// One try at a call. A call that the user must confirm takes two.
pub(super) struct Attempt<'a> {
    pub(super) tool: &'a Tool,
    pub(super) arguments: &'a str,
    /// What the user has said, where only the user may confirm. It replaces the argument `yes`.
    pub(super) is_confirmed: Option<bool>,
    pub(super) show_progress: Option<ShowProgress>,
    pub(super) started: Instant,
    pub(super) cancel: &'a CancellationToken,
}

pub(super) struct Answer {
    /// Within `max_bytes`.
    pub(super) envelope: String,
    pub(super) is_error: bool,
    pub(super) max_bytes: usize,
    /// What to ask the user, if nothing was done for want of a confirmation.
    pub(super) question: Option<String>,
}

impl Offer {
    pub(super) async fn answer(&self, attempt: &Attempt<'_>) -> Answer {
        let app = self.session.app();
        let reporter = Arc::new(ToolReporter::new(attempt.show_progress.clone()));
        let written = read("arguments", attempt.arguments, &app.limits)
            .and_then(|arguments| split(attempt.tool, arguments));
        let asked = written.as_ref().ok().and_then(|(_, flags)| flags.get(&Flag::MaxBytes));
        let asked = asked.map(|text| byte_count(text)).transpose();
        let max_bytes = asked.unwrap_or_default().or(self.max_bytes).unwrap_or(USUAL_MAX_BYTES);
        let budget = Budget::new(app, self.session.host(), self.caller, max_bytes);
        let more = self.tools.iter().find(|tool| tool.job == Job::More);
        let budget = budget.read_by(more.map_or("", |tool| &tool.name));

        let result = async {
            asked.map_err(|it| Error::bad_argument(Flag::MaxBytes.to_string(), it))?;
            let (args, mut flags) = written?;
            // A list must know that it may be cut. What goes to a file never is.
            if !flags.contains_key(&Flag::OutputFile) {
                flags.insert(Flag::MaxBytes, max_bytes.to_string());
            }
            self.perform(attempt, args, flags, &budget, Arc::clone(&reporter)).await
        };
        let result = result.await;
        let is_error = result.is_err();
        let envelope = result.unwrap_or_else(|error| {
            Envelope::failure(&respell(attempt.tool, app.program(), error))
        });
        Answer {
            envelope: budget.fit(envelope),
            is_error,
            max_bytes,
            question: reporter.question(),
        }
    }

    async fn perform(
        &self,
        attempt: &Attempt<'_>,
        mut args: Written,
        flags: Flags,
        budget: &Budget,
        reporter: Arc<ToolReporter>,
    ) -> Result<String> {
        let app = self.session.app();
        let data = match &attempt.tool.job {
            Job::Run(name) => return self.run(attempt, name, args, flags, budget, reporter).await,
            Job::Call => {
                let command = self.served_command(&take_text(&mut args, "command")?)?;
                require_matching_tool(attempt.tool, command)?;
                let args = read_inner(args, &app.limits)?;
                return self.run(attempt, &command.name, args, flags, budget, reporter).await;
            }
            Job::More => return budget.more(&take_text(&mut args, "token")?),
            Job::Search => {
                let query = take_text(&mut args, "query")?;
                Json::new(&explain::matches(&self.manifest.commands, &query))?
            }
            Job::Explain => {
                let command = self.served_command(&take_text(&mut args, "command")?)?;
                let path = take_text(&mut args, "open").ok().filter(|path| !path.is_empty());
                let extent = path.as_deref().map_or(Extent::Folded, Extent::Opened);
                explain::explain(app, &command.name, Surface::Mcp, extent, None)?.into()
            }
        };
        Ok(Envelope::new(&app.about.name, &data).to_string())
    }

    fn served_command(&self, words: &str) -> Result<&Command> {
        let words = one_line(words);
        let name = self.session.app().registry.real_name(&words)?;
        let unknown = || explain::unknown(&self.manifest, &words, Surface::Mcp);
        self.manifest.command(&name).ok_or_else(unknown)
    }

    async fn run(
        &self,
        attempt: &Attempt<'_>,
        name: &str,
        args: Written,
        mut flags: Flags,
        budget: &Budget,
        reporter: Arc<ToolReporter>,
    ) -> Result<String> {
        let loaded = self.session.command(name)?;
        flags.extend(self.flags.clone());
        let ToolCall { mut invocation, mut sink } =
            ToolCall::reporting_to(reporter, &self.session, loaded, args, flags, self.caller)?;
        sink.front_mut().budget = Some(budget.clone());
        let options = &mut invocation.options;
        options.yes = attempt.is_confirmed.unwrap_or(options.yes);
        options.answer_by = attempt.started.checked_add(self.session.app().limits.tool_wait);
        let stop = |cx: &Context| {
            let signals = Arc::clone(&cx.host().signals);
            async move {
                attempt.cancel.cancelled().await;
                signals.early_end()
            }
        };
        self.session.call(invocation, sink, stop).await
    }
}

/// Clients let `call_read` run unasked, so it must not write.
fn require_matching_tool(tool: &Tool, command: &Command) -> Result<()> {
    let is_read = effect(command) == Effect::Read;
    if is_read == (tool.effect == Effect::Read) {
        return Ok(());
    }
    let (kind, right_tool) =
        if is_read { ("a read", "call_read") } else { ("a write", "call_write") };
    let error = Error::invalid(format!("`{}` is {kind}", command.name));
    Err(error.hint(format!("Use {right_tool}")).param("command"))
}
