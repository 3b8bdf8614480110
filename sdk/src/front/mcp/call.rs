//! From a call of a tool to an invocation, and from its result to an envelope.

use std::sync::{Arc, Mutex};

use agent_cli_codegen::text::one_line;
use agent_cli_codegen::tools::{Job, Tool, effect};
use serde_json::Value;

use super::arguments::{Written, read, split, typed};
use super::offer::Offer;
use crate::base::{Error, Json, Reporter, Result, lock};
use crate::call::options::{Flags, Options, item_count};
use crate::call::validate::Problem;
use crate::call::{Args, Context, Invocation, Outcome};
use crate::engine::gather;
use crate::manifest::{Command, Effect, Flag, Returns};
use crate::present::{Envelope, Format, Presenting, View, ViewSink, explain};

/// How many records a stream gives unless the caller asks for more.
const USUAL_RECORDS: usize = 100;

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
                return self.run(&command.name, self.inner_args(args)?, flags, stop).await;
            }
            Job::Search => {
                let query = take_text(&mut args, "query")?;
                Json::new(&explain::matches(&self.manifest.commands, &query))?
            }
            Job::Explain => {
                let command = self.served_command(&take_text(&mut args, "command")?)?;
                explain::explain(app, &command.name, false)?.into()
            }
        };
        Ok(Envelope::new(&app.about.name, &data).to_string())
    }

    fn served_command(&self, words: &str) -> Result<&Command> {
        let name = one_line(words);
        self.manifest.command(&name).ok_or_else(|| explain::unknown(&self.manifest, &name))
    }

    /// The `args` of `call_read` or `call_write`, which some clients send as a string.
    fn inner_args(&self, mut outer: Written) -> Result<Written> {
        let inner = take(&mut outer, "args").filter(|inner| !inner.is_null());
        if let Some((key, _)) = outer.first() {
            let error = Error::invalid(format!("`{key}` is unknown here"));
            return Err(error.hint("A command's arguments go in `args`"));
        }
        inner.map_or(Ok(Written::new()), |it| read("args", &it.plain(), &self.session.app().limits))
    }

    async fn run(
        &self,
        name: &str,
        args: Written,
        mut flags: Flags,
        stop: impl Future<Output = ()>,
    ) -> Result<String> {
        let loaded = self.session.command(name)?;
        let command = &loaded.definition.command;
        let mut input = typed(args, &loaded, &self.session.app().limits)?;
        let most_records =
            take_record_limit(command, &input.args, &mut flags).unwrap_or_else(|complaint| {
                input.problems.push(Problem::invalid("max_items", complaint));
                USUAL_RECORDS
            });
        flags.extend(self.flags.clone());
        let options = Options::parse(flags.clone(), command, &mut input.problems);
        let view = View::new(Format::Json, &flags, &options, &loaded)?;

        let notices = Arc::new(KeptNotices::default());
        let sink = Presenting::new(view, Answering { most_records, notices: Arc::clone(&notices) });
        let invocation =
            Invocation { command: loaded, input, options, caller: self.caller, reporter: notices };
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

fn take(args: &mut Written, key: &str) -> Option<Json> {
    Some(args.remove(args.iter().position(|(name, _)| name == key)?).1)
}

fn take_text(args: &mut Written, key: &str) -> Result<String> {
    let missing = || Error::validation("missing_required", format!("{key} is required")).param(key);
    take(args, key).and_then(|value| value.decode().ok()).ok_or_else(missing)
}

/// On a stream, `max_items` says where the one answer ends. It is no flag of the command.
fn take_record_limit(
    command: &Command,
    args: &Args,
    flags: &mut Flags,
) -> Result<usize, &'static str> {
    if command.returns_for(args) != Returns::Stream {
        // Should it answer with records all the same, the caller has no way to ask for more.
        return Ok(usize::MAX);
    }
    flags.remove(&Flag::MaxItems).map_or(Ok(USUAL_RECORDS), |text| item_count(&text))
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

/// A client sees no stderr, so a call's notices wait for its envelope.
#[derive(Default)]
struct KeptNotices(Mutex<Vec<Value>>);

impl Reporter for KeptNotices {
    fn notice(&self, notice: Value) {
        lock(&self.0).push(notice);
    }
}

/// Makes a result the text of one envelope.
struct Answering {
    most_records: usize,
    notices: Arc<KeptNotices>,
}

impl ViewSink for Answering {
    type Delivered = String;

    async fn show(self, cx: &Context, view: &View, outcome: Outcome) -> Result<String> {
        let gathered = gather(cx, outcome.payload, Some(self.most_records)).await?;
        let data = view.picked(&gathered.data)?;
        view.warn_of_unmatched_pick(cx);
        let notices = std::mem::take(&mut *lock(&self.notices.0));
        let envelope = Envelope::of_call(cx, &data)
            .with("pagination", outcome.pagination)
            .with("notices", Some(notices).filter(|notices| !notices.is_empty()))
            .with_meta(&outcome.meta)
            .with("complete", gathered.is_complete);
        Ok(envelope.to_string())
    }
}
