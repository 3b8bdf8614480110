//! A call whose arguments are one JSON object and whose answer is one envelope, as a tool's are.

pub(crate) mod arguments;
mod reporter;

use std::sync::Arc;

use self::arguments::{Written, typed};
#[cfg(feature = "mcp")]
pub(crate) use self::reporter::ShowProgress;
pub(crate) use self::reporter::ToolReporter;
use crate::base::Result;
use crate::call::command::Loaded;
use crate::call::options::{Flags, item_count};
use crate::call::validate::Problem;
use crate::call::{Args, Context, Invocation, Outcome};
use crate::engine::{Session, gather};
use crate::host::Caller;
use crate::manifest::{Command, Effect, Flag, Returns};
use crate::present::{Budget, Envelope, Format, Presenting, View, ViewSink};

/// How many records a stream gives unless the caller asks for more.
const USUAL_RECORDS: usize = 100;

/// What [`Session::call`] takes, to answer with the text of an envelope.
pub(crate) struct ToolCall {
    pub(crate) invocation: Invocation,
    pub(crate) sink: Presenting<Answering>,
}

impl ToolCall {
    pub(crate) fn new(
        session: &Session,
        loaded: Arc<Loaded>,
        args: Written,
        flags: Flags,
        caller: Caller,
    ) -> Result<Self> {
        Self::reporting_to(Arc::default(), session, loaded, args, flags, caller)
    }

    pub(crate) fn reporting_to(
        reporter: Arc<ToolReporter>,
        session: &Session,
        loaded: Arc<Loaded>,
        args: Written,
        mut flags: Flags,
        caller: Caller,
    ) -> Result<Self> {
        let command = &loaded.definition.command;
        let mut input = typed(args, &loaded, &flags, &session.app().limits)?;
        let most_records =
            take_record_limit(command, &input.args, &mut flags).unwrap_or_else(|complaint| {
                input.problems.push(Problem::invalid("max_items", complaint));
                USUAL_RECORDS
            });
        let invocation = Invocation::new(loaded, input, flags.clone(), caller, reporter.clone());
        let view = View::new(Format::Json, &flags, &invocation.options, &invocation.command)?;
        let budget = invocation
            .options
            .max_bytes
            .map(|max_bytes| Budget::new(session.app(), session.host(), caller, max_bytes));
        Ok(Self {
            invocation,
            sink: Presenting::new(view, Answering { most_records, reporter, budget }),
        })
    }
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

/// Makes a result the text of one envelope.
pub(crate) struct Answering {
    most_records: usize,
    reporter: Arc<ToolReporter>,
    pub(crate) budget: Option<Budget>,
}

impl ViewSink for Answering {
    type Delivered = String;

    async fn show(self, cx: &Context, view: &View, outcome: Outcome) -> Result<String> {
        let gathered = gather(cx, outcome.payload, Some(self.most_records)).await?;
        let data = view.picked(&gathered.data)?;
        view.warn_of_unmatched_pick(cx);
        let envelope = Envelope::of_call(cx, &data)
            .with("pagination", outcome.pagination.as_ref())
            .with("notices", self.reporter.notices())
            .with_meta(&outcome.meta)
            .with("complete", gathered.is_complete);
        let (envelope, list) = match view.filtered(cx, &envelope).await {
            Ok(None) => (envelope.to_string(), outcome.pagination.as_ref()),
            Ok(Some(filtered)) => (envelope.with_data(&filtered).to_string(), None),
            Err(error) if cx.effect() == Effect::Read => return Err(error),
            // The write has happened, and its result cannot be asked for again.
            Err(error) => {
                cx.notice("jq_failed", format!("{error}, so this is the whole result"));
                (envelope.with("notices", self.reporter.notices()).to_string(), None)
            }
        };
        Ok(match self.budget {
            Some(budget) => budget.fit_result(cx, envelope, list),
            None => envelope,
        })
    }
}
