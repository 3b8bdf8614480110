//! What has become of each record of a run. A record whose result has been passed on takes no room.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::Ledger;
use crate::base::error::{Field, RecordReport, RecordTask};
use crate::base::indexes::Indexes;
use crate::base::{Error, Json, lock};

#[derive(Default)]
pub(crate) struct Records {
    /// Unknown while the records still stream in.
    pub(crate) total: Option<usize>,
    /// Whether a failure is a result too, as it is in `batch`.
    pub(crate) delivers_failures: bool,
    /// Those that an earlier run has seen to.
    pub(crate) skipped: Indexes,
    pub(crate) resumable: Option<Resumable>,
    delivered: Indexes,
    undelivered: BTreeMap<usize, Entry>,
}

/// What a later run needs in order to go on from this one.
pub(crate) struct Resumable {
    /// The flag that takes the token, as it is typed.
    pub(crate) flag: String,
    pub(crate) input_digest: String,
}

/// The value of `--resume-records`, such as `0-41,43@9f86d081`.
#[derive(Clone, Debug)]
pub(crate) struct ResumeToken {
    pub(crate) skipped: Indexes,
    /// With other input, the indexes would stand for other records.
    pub(crate) input_digest: String,
}

/// One record, as its work begins.
pub(crate) struct RecordStart {
    pub(crate) index: usize,
    /// What `partial` shows of it.
    pub(crate) shown: Option<Json>,
    /// Whether all its work is one write, so that this write's fate is the record's.
    pub(crate) is_one_write: bool,
    /// Whether it can safely be done twice, as a read or a write with an idempotency key can.
    pub(crate) is_repeatable: bool,
}

struct Entry {
    record: RecordStart,
    state: State,
}

enum State {
    /// With a ledger of its own writes.
    Running(Arc<Ledger>),
    Done(Json),
    /// Nothing was changed.
    Failed,
    /// It may have happened, in whole or in part.
    Unknown {
        /// Those that it has started, and whose end was not seen.
        task_ids: Vec<String>,
    },
}

/// What an error is told of the records.
struct Account {
    report: RecordReport,
    partial: Vec<Json>,
    /// Those that a resumed run must leave out.
    settled: Indexes,
}

impl Records {
    pub(crate) fn new(total: Option<usize>) -> Self {
        Self { total, ..Self::default() }
    }

    pub(crate) fn start(&mut self, record: RecordStart, writes: Arc<Ledger>) {
        self.undelivered.insert(record.index, Entry { record, state: State::Running(writes) });
    }

    pub(crate) fn succeed(&mut self, index: usize, data: Json) {
        if let Some(entry) = self.undelivered.get_mut(&index) {
            entry.state = State::Done(data);
        }
    }

    pub(crate) fn fail(&mut self, index: usize) {
        if let Some(entry) = self.undelivered.get_mut(&index) {
            entry.state = entry.state_by_writes().unwrap_or(State::Failed);
        }
    }

    /// The record's result has reached the caller, and need not be kept.
    pub(crate) fn deliver(&mut self, index: usize) {
        self.undelivered.remove(&index);
        self.delivered.insert(index);
    }

    /// Adds the account to `error`, which is that of the record `failed`, or else of the whole call.
    pub(crate) fn explain(&mut self, mut error: Error, failed: Option<usize>) -> Error {
        let Account { mut report, partial, settled } = self.take_account();
        let sentence = sentence(&report, failed);
        error = error.noting(sentence);
        if let Some(resumable) = self.resumable.as_ref().filter(|_| !settled.is_empty()) {
            let token =
                ResumeToken { skipped: settled, input_digest: resumable.input_digest.clone() };
            report.resume = Some(token.to_string());
            if error.get_hint().is_none() {
                error = error.hint(resumable.advice(token, &report.failed));
            }
        }
        error.with(Field::Records(Box::new(report))).with(Field::Partial(partial))
    }

    fn take_account(&mut self) -> Account {
        let mut report = RecordReport { total: self.total, ..RecordReport::default() };
        report.skipped = self.skipped.clone();
        if self.delivers_failures {
            report.answered = self.delivered.clone();
        } else {
            report.done = self.delivered.clone();
        }
        let mut settled = self.delivered.clone();
        settled.extend(&self.skipped);
        let mut started = settled.clone();
        let mut partial = Vec::new();
        for (index, entry) in std::mem::take(&mut self.undelivered) {
            match entry.state_by_writes().unwrap_or(entry.state) {
                // It was still waiting for its turn, or for a rate limit.
                State::Running(_) if entry.record.is_one_write => continue,
                State::Running(_) => report.unknown.insert(index),
                State::Unknown { task_ids } => {
                    report.unknown.insert(index);
                    report
                        .tasks
                        .extend(task_ids.into_iter().map(|task_id| RecordTask { index, task_id }));
                }
                State::Failed => report.failed.insert(index),
                State::Done(data) => {
                    report.done.insert(index);
                    let mut fields = vec![("index", Value::from(index).into())];
                    fields.extend(entry.record.shown.map(|record| ("record", record)));
                    fields.push(("data", data));
                    partial.push(Json::object(fields));
                }
            }
            started.insert(index);
            if report.unknown.contains(index) && !entry.record.is_repeatable {
                settled.insert(index);
            }
        }
        settled.extend(&report.done);
        report.not_started = started.gaps(self.total.or(started.last()).unwrap_or(0));
        Account { report, partial, settled }
    }
}

/// How far the run came.
fn sentence(report: &RecordReport, failed: Option<usize>) -> String {
    let done = report.done.len();
    let progress = match report.total {
        Some(total) => format!("{done} of {total} records were done"),
        None => match (report.answered.len(), done) {
            (0, 1) => "One record was done".to_owned(),
            (0, _) => format!("{done} records were done"),
            (1, _) => "One call was answered".to_owned(),
            (answered, _) => format!("{answered} calls were answered"),
        },
    };
    let Some(index) = failed else { return progress };
    let is_last = report.done.last().is_none_or(|last| last <= index) && report.skipped.is_empty();
    match (report.done.contains(index), is_last) {
        (false, true) => format!("{progress}; the next one failed"),
        (false, false) => format!("{progress}; the one at index {index} failed"),
        (true, true) => format!("{progress}; the result of the last of those cannot be read"),
        (true, false) => format!("{progress}; the result at index {index} cannot be read"),
    }
}

impl Entry {
    /// What its writes say of a record that has no result, if any of them may have been applied.
    fn state_by_writes(&self) -> Option<State> {
        let State::Running(writes) = &self.state else { return None };
        let writes = lock(&writes.0);
        if writes.in_flight.is_empty() && writes.done == 0 {
            return None;
        }
        let is_settled = writes.in_flight.is_empty() && writes.unfinished_tasks.is_empty();
        if is_settled && self.record.is_one_write {
            // Once the server has said yes, the record must not be sent again.
            return Some(State::Done(Json::null()));
        }
        Some(State::Unknown { task_ids: writes.unfinished_tasks.clone() })
    }
}

impl Resumable {
    /// A record may fail each time, so whoever follows hints must be offered a way past it.
    fn advice(&self, mut token: ResumeToken, failed: &Indexes) -> String {
        let advice = format!("To go on, give the same records with {} {token}", self.flag);
        if failed.is_empty() {
            return advice;
        }
        token.skipped.extend(failed);
        format!("{advice}, or with {token} to leave out what failed")
    }
}

impl ResumeToken {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (skipped, digest) = text.split_once('@')?;
        Some(Self { skipped: Indexes::parse(skipped)?, input_digest: digest.to_owned() })
    }
}

impl fmt::Display for ResumeToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.skipped, self.input_digest)
    }
}
