//! Follows the work on many records, so that an error can say what has become of each.

use std::sync::{Arc, Mutex};
use std::task::{Poll, ready};

use futures_util::{Stream, StreamExt, stream};
use sha2::{Digest, Sha256};

use super::Context;
use super::schedule::{Job, schedule};
use crate::base::progress::{Gauge, Progress};
use crate::base::{Error, Json, Result, lock};
use crate::client::ledger::{Ledger, RecordStart, Records, Resumable};
use crate::manifest::{Effect, Flag};

/// Unless it is finished, its records stay in the call's ledger. Clones are the same tally.
#[derive(Clone)]
pub(crate) struct Tally {
    ledger: Arc<Ledger>,
    records: Arc<Mutex<Records>>,
    progress: Progress,
}

/// A record's index, and how its work ended.
pub(crate) type Tracked<T> = (usize, Result<T>);

impl Tally {
    pub(crate) fn new(cx: &Context, records: Records) -> Self {
        let records = Arc::new(Mutex::new(records));
        cx.ledger().begin_records(&records);
        Self { ledger: Arc::clone(cx.ledger()), records, progress: Progress::default() }
    }

    pub(crate) fn with_progress(self, cx: &Context) -> Self {
        let total = lock(&self.records).total.map(|total| total as u64);
        Self { progress: cx.notices().progress(Gauge::Count { noun: "records", total }), ..self }
    }

    /// Whether its records are the call's own, and not part of the work on one of those.
    pub(crate) fn is_outermost(&self) -> bool {
        self.ledger.keeps(&self.records)
    }

    /// Whether an earlier run has seen to this record.
    pub(crate) fn skips(&self, index: usize) -> bool {
        let is_skipped = lock(&self.records).skipped.contains(index);
        if is_skipped {
            self.progress.advance(1);
        }
        is_skipped
    }

    /// Does the `work` of one record. `data` is what `partial` shows of its result.
    pub(crate) async fn track<T>(
        self,
        record: RecordStart,
        work: impl Future<Output = Result<T>>,
        data: fn(&T) -> Json,
    ) -> Tracked<T> {
        let index = record.index;
        let writes = Arc::<Ledger>::default();
        lock(&self.records).start(record, Arc::clone(&writes));
        let result = Ledger::watch([writes, Arc::clone(&self.ledger)], work).await;
        match &result {
            Ok(value) => lock(&self.records).succeed(index, data(value)),
            Err(_) => lock(&self.records).fail(index),
        }
        self.progress.advance(1);
        (index, result)
    }

    /// The results of `jobs`, in order, up to the first failure. That comes once the jobs that
    /// were running have ended, with the account of them all.
    pub(crate) fn until_failure<T, F: Future<Output = Tracked<T>>>(
        self,
        jobs: impl Stream<Item = Job<F>> + Unpin,
        concurrency: Option<usize>,
    ) -> impl Stream<Item = Result<(usize, T)>> + Unpin {
        let mut results = schedule(jobs, concurrency, |(_, result): &Tracked<T>| result.is_err());
        let mut failure = None;
        stream::poll_fn(move |task| {
            while let Some((index, result)) = ready!(results.poll_next_unpin(task)) {
                if failure.is_none() {
                    match result {
                        Ok(value) => return Poll::Ready(Some(Ok((index, value)))),
                        Err(error) => failure = Some((index, error)),
                    }
                }
            }
            self.finish();
            let explain = |(index, error)| Err(lock(&self.records).explain(error, Some(index)));
            Poll::Ready(failure.take().map(explain))
        })
    }

    /// The record's result has reached the caller, so `partial` can do without it.
    pub(crate) fn deliver(&self, index: usize) {
        lock(&self.records).deliver(index);
    }

    /// Where input streams, a token speaks of as much of it as has been taken.
    pub(crate) fn set_input_digest(&self, input_digest: String) {
        if let Some(resumable) = &mut lock(&self.records).resumable {
            resumable.input_digest = input_digest;
        }
    }

    pub(crate) fn finish(&self) {
        self.ledger.end_records(&self.records);
    }
}

/// The records that have been read, as a resumed run must find them again.
#[derive(Default)]
pub(crate) struct KnownRecords {
    count: usize,
    digest: Sha256,
}

impl KnownRecords {
    /// `identity` is text that tells the record from any that is not sent alike.
    pub(crate) fn add(&mut self, identity: &str) {
        self.count += 1;
        self.digest.update(identity);
    }

    pub(crate) fn digest(&self) -> String {
        self.digest.clone().finalize()[..4].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// The account that a run over just these starts with, less what `--resume-records` leaves out.
    pub(crate) fn into_records(mut self, cx: &Context) -> Result<Records> {
        let options = cx.options();
        // What one command has done to these records, another has yet to do.
        self.digest.update(&cx.command().name);
        // A token has an unknown write sent again, if its key makes that safe. No other key does.
        self.digest.update(options.idempotency_key.as_deref().unwrap_or_default());
        let input_digest = self.digest();
        let mut records = Records::new(Some(self.count));
        if let Some(token) = &options.resume_records {
            if token.input_digest != input_digest || token.skipped.last() >= Some(self.count) {
                return Err(foreign_token(cx));
            }
            records.skipped = token.skipped.clone();
        }
        let is_on_command_line =
            !cx.caller().is_tool() && cx.parent().is_none() && !options.is_from_sdk;
        if is_on_command_line && cx.allowed_effect() > Effect::Read {
            let flag = cx.flag_name(Flag::ResumeRecords);
            records.resumable = Some(Resumable { flag, input_digest });
        }
        Ok(records)
    }
}

/// The refusal of a `--resume-records` that was given out for other work.
pub(crate) fn foreign_token(cx: &Context) -> Error {
    let flag = cx.flag_name(Flag::ResumeRecords);
    let complaint = "belongs to other records, another command or another key; nothing was done";
    Error::bad_argument(flag, complaint).hint(
        "Repeat the command with the same records and idempotency key, or give only the rest \
         without the token",
    )
}
