//! Answers a call of one of the tools that a server offers.

use std::sync::Arc;

use agent_cli_codegen::text::one_line;
use agent_cli_codegen::tools::{Job, Tool, effect};

use super::offer::Offer;
use crate::base::{Error, Json, Result};
use crate::call::Context;
use crate::call::options::Flags;
use crate::front::tool::ToolCall;
use crate::front::tool::arguments::{Written, read, read_inner, split, take_text};
use crate::manifest::{Command, Effect, Surface};
use crate::present::{Envelope, explain};

impl Offer {
    /// The envelope that answers a call of `tool`, unless `stop` ends the call first.
    pub(super) async fn answer(
        &self,
        tool: &Tool,
        arguments: &str,
        stop: impl Future<Output = ()>,
    ) -> Result<String> {
        let app = self.session.app();
        let (mut args, flags) = split(tool, read("arguments", arguments, &app.limits)?)?;
        let data = match &tool.job {
            Job::Run(name) => return self.run(name, args, flags, stop).await,
            Job::Call => {
                let command = self.served_command(&take_text(&mut args, "command")?)?;
                require_matching_tool(tool, command)?;
                return self.run(&command.name, read_inner(args, &app.limits)?, flags, stop).await;
            }
            Job::Search => {
                let query = take_text(&mut args, "query")?;
                Json::new(&explain::matches(&self.manifest.commands, &query))?
            }
            Job::Explain => {
                let command = self.served_command(&take_text(&mut args, "command")?)?;
                explain::explain(app, &command.name, Surface::Mcp, false)?.into()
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
        name: &str,
        args: Written,
        mut flags: Flags,
        stop: impl Future<Output = ()>,
    ) -> Result<String> {
        let loaded = self.session.command(name)?;
        flags.extend(self.flags.clone());
        let ToolCall { invocation, sink } =
            ToolCall::new(&self.session, loaded, args, flags, self.caller)?;
        let stop = |cx: &Context| {
            let signals = Arc::clone(&cx.host().signals);
            async move {
                stop.await;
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
