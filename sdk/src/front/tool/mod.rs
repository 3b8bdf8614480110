//! A call whose arguments are one JSON object and whose answer is one envelope, as a tool's are.

pub(crate) mod arguments;

use std::sync::{Arc, Mutex};

use serde_json::Value;

use self::arguments::{Written, typed};
use crate::base::{Reporter, Result, lock};
use crate::call::command::Loaded;
use crate::call::options::{Flags, item_count};
use crate::call::validate::Problem;
use crate::call::{Args, Context, Invocation, Outcome};
use crate::engine::{Session, gather};
use crate::host::Caller;
use crate::manifest::{Command, Flag, Returns};
use crate::present::{Envelope, Format, Presenting, View, ViewSink};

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
        mut flags: Flags,
        caller: Caller,
    ) -> Result<Self> {
        let command = &loaded.definition.command;
        let mut input = typed(args, &loaded, &session.app().limits)?;
        let most_records =
            take_record_limit(command, &input.args, &mut flags).unwrap_or_else(|complaint| {
                input.problems.push(Problem::invalid("max_items", complaint));
                USUAL_RECORDS
            });
        let notices = Arc::new(KeptNotices::default());
        let invocation = Invocation::new(loaded, input, flags.clone(), caller, notices.clone());
        let view = View::new(Format::Json, &flags, &invocation.options, &invocation.command)?;
        Ok(Self { invocation, sink: Presenting::new(view, Answering { most_records, notices }) })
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

/// A client sees no stderr, so a call's notices wait for its envelope.
#[derive(Default)]
struct KeptNotices(Mutex<Vec<Value>>);

impl Reporter for KeptNotices {
    fn notice(&self, notice: Value) {
        lock(&self.0).push(notice);
    }
}

/// Makes a result the text of one envelope.
pub(crate) struct Answering {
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
