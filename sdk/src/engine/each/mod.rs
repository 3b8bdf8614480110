//! `--each`: one call that runs its command once for each piped record.
//!
//! The outer call confirms, keeps the account and prints. Each record is a call of its own, with its
//! own validation, plugins and secrets, so nothing of it stays once its result is passed on.

mod fill;
mod notices;
mod spool;

use std::sync::Arc;

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt, future};

use self::fill::Template;
use self::notices::{Silent, WarnOnce};
use super::gather::gather;
use super::{Sink, confirm, gates};
use crate::base::json::List;
use crate::base::{Error, Json, Reporter, Result, on_own_thread};
use crate::call::command::Loaded;
use crate::call::reply::{Payload, RecordResult, Streamed, Streaming};
use crate::call::schedule::Job;
use crate::call::tally::Tally;
use crate::call::validate::Input;
use crate::call::{Args, Context, Invocation, Outcome};
use crate::client::ledger::{RecordStart, Records};
use crate::manifest::Effect;

/// Records as a front end reads them. It may block.
pub(crate) type Piped = Box<dyn Iterator<Item = Result<Json>> + Send>;

/// What the calls of all records have in common.
struct Each {
    outer: Context,
    loaded: Arc<Loaded>,
    template: Template,
    reporter: Arc<dyn Reporter>,
}

/// What one record adds to that.
struct Record {
    /// The arguments that it fills.
    fields: Json,
    idempotency_key: Option<String>,
}

pub(super) async fn run<S: Sink>(
    cx: &Context,
    loaded: Arc<Loaded>,
    input: Input,
    piped: Piped,
    mut sink: S,
) -> Result<S::Delivered> {
    // Each record is judged too, but there may be none, and the file is opened here.
    super::policy::check_call(cx)?;
    let each = Arc::new(Each::new(cx, loaded, input)?);
    let (account, records) = if cx.command().effect == Effect::Read {
        let mut piped = piped.peekable();
        // Input that is empty or refused whole has no record to blame.
        piped.next_if(Result::is_err).transpose()?;
        let each = Arc::clone(&each);
        let record = move |fields| Record { fields, idempotency_key: None };
        let records = on_own_thread(piped)?.map(move |it| each.fields_of(&it?).map(record));
        (Records::new(None), records.boxed())
    } else {
        spool::validate_all(&each, piped)?
    };
    cx.host().signals.catch();
    sink.open(cx)?;
    // stdin is no terminal, so nobody is asked, and no arguments are shown.
    confirm::require(cx, &Args::new())?;

    // A piped command comes here only for the size of its input, and still gives one list.
    let gives_one_list = !cx.options().each && !cx.options().streams_lists;
    let tally = Tally::new(cx, account).with_progress(cx);
    let mut results = each.results(records, tally.clone());
    let payload = if gives_one_list {
        let mut list = List::default();
        while let Some((_, result)) = results.try_next().await? {
            list.push(&result.data);
        }
        Payload::Json(list.finish())
    } else {
        Payload::Stream(for_printing(results, tally))
    };
    sink.deliver(cx, payload.into()).await
}

/// The sink asks for a result only once it has written out the one before. Until then that one stays
/// in the `tally`, so that it is in the error's `partial` should stdout be closed or blocked.
fn for_printing(
    mut results: BoxStream<'static, Result<(usize, RecordResult)>>,
    tally: Tally,
) -> Streaming {
    let mut being_printed = None;
    let streamed = stream::poll_fn(move |task| {
        if let Some(index) = being_printed.take() {
            tally.deliver(index);
        }
        results.poll_next_unpin(task).map_ok(|(index, result)| {
            being_printed = Some(index);
            Streamed::Result(Box::new(result))
        })
    });
    streamed.boxed()
}

impl Each {
    fn new(cx: &Context, loaded: Arc<Loaded>, input: Input) -> Result<Self> {
        input.verdict(|| loaded.usage_hint(cx.app().program(), cx.caller()))?;
        Ok(Self {
            template: Template::new(cx, input)?,
            reporter: Arc::new(WarnOnce::new(cx.notices().reporter())),
            outer: cx.clone(),
            loaded,
        })
    }

    fn fields_of(&self, record: &Json) -> Result<Json> {
        self.template.fields_of(&self.outer, record)
    }

    /// The context of a record's call, and its arguments.
    fn begin(&self, record: Record, reporter: Arc<dyn Reporter>) -> Result<(Context, Input)> {
        let input = self.template.filled(&self.outer, &record.fields)?;
        let invocation = Invocation {
            command: Arc::clone(&self.loaded),
            input,
            options: self.outer.options().for_record(record.idempotency_key),
            caller: self.outer.caller(),
            reporter,
        };
        Ok(Context::new(Arc::clone(self.outer.shared()), invocation, None))
    }

    /// Takes `fields` through the checks of a call, and shows `inspect` what passed them.
    fn rehearse<T>(
        &self,
        fields: Json,
        inspect: impl FnOnce(&Context, Args) -> Result<T>,
    ) -> Result<T> {
        // Its call will give the same notices again.
        let (cx, input) = self.begin(Record { fields, idempotency_key: None }, Arc::new(Silent))?;
        cx.finish(gates::admit(&cx, input).and_then(|args| inspect(&cx, args)))
    }

    async fn call(self: Arc<Self>, record: Result<Record>) -> Result<RecordResult> {
        let (cx, input) = self.begin(record?, Arc::clone(&self.reporter))?;
        super::run(&cx, input, ForOuter(&self.outer), future::pending()).await
    }

    fn results(
        self: Arc<Self>,
        records: BoxStream<'static, Result<Record>>,
        tally: Tally,
    ) -> BoxStream<'static, Result<(usize, RecordResult)>> {
        let concurrency = self.outer.options().concurrency;
        let is_write = self.outer.allowed_effect() > Effect::Read;
        let is_one_write = is_write && self.outer.command().route.is_some();
        let is_repeatable = !is_write || self.outer.options().idempotency_key.is_some();
        let tracker = tally.clone();
        let job = move |(index, record)| {
            if tracker.skips(index) {
                return future::ready(None);
            }
            let start = RecordStart { index, shown: None, is_one_write, is_repeatable };
            let call = Box::pin(Arc::clone(&self).call(record));
            let work = tracker.clone().track(start, call, |result| result.data.clone());
            future::ready(Some(Job { is_write, work }))
        };
        tally.until_failure(records.enumerate().filter_map(job).boxed(), concurrency).boxed()
    }
}

/// Hands a record's result to the outer call.
struct ForOuter<'a>(&'a Context);

impl Sink for ForOuter<'_> {
    type Delivered = RecordResult;

    async fn deliver(self, cx: &Context, outcome: Outcome) -> Result<RecordResult> {
        let Outcome { payload, mut meta, pagination } = outcome;
        if let Some(headers) = cx.shown_headers() {
            meta.set_json("headers", headers);
        }
        if let Some(identity) = cx.identity() {
            self.0.set_identity(identity);
        }
        if let Some(pagination) = &pagination {
            if self.0.options().streams_lists {
                pagination.require_whole()?;
            }
            if pagination.next_token.is_some() {
                cx.notice("more_pages", "More items remain for some records. Pass --all-pages");
            }
        }
        Ok(RecordResult { data: gather(cx, payload, None).await?.data, meta, pagination })
    }
}

/// `error` as that of a record which was refused before any was sent.
fn at_record(index: usize, error: Error) -> Error {
    error.noting(format!("That is the record at index {index}; nothing was done"))
}
