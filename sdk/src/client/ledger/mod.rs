//! What a call has done so far. It outlives the work itself, so that the call's error can give an
//! account even when that work is dropped midway, as it is after a signal.

mod records;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

pub(crate) use self::records::{RecordStart, Records, Resumable, ResumeToken};
use crate::base::error::{Field, Writes};
use crate::base::{Error, lock};

/// A batch goes on after writes with no clear answer, so only the latest of those are named.
const MOST_IN_FLIGHT: usize = 1000;

tokio::task_local! {
    /// The ledgers that [watch](Ledger::watch) the work which is being polled.
    static WATCHERS: Vec<Arc<Ledger>>;
}

#[derive(Default)]
pub(crate) struct Ledger(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    done: usize,
    /// The writes that were sent and have had no clear answer, by the order in which they began.
    in_flight: BTreeMap<usize, String>,
    begun: usize,
    /// How many of the writes that were not refused had no idempotency key.
    unkeyed: usize,
    /// How often each idempotency key has been used.
    keys: HashMap<String, usize>,
    /// The outermost work on records that is under way.
    records: Option<Arc<Mutex<Records>>>,
    /// Those that are being waited for, the earliest first.
    tasks: Vec<RunningTask>,
    /// The IDs of those whose end has not been seen, even if the wait has been given up.
    unfinished_tasks: Vec<String>,
    /// What else the caller must be told, a sentence each.
    notes: Vec<String>,
}

struct RunningTask {
    id: String,
    resume_command: Option<String>,
}

/// A write that has been sent. Unless it is settled, it counts as one that may have happened.
pub(super) struct PendingWrite {
    /// Each ledger that has it, with its number there.
    entered: Vec<(Arc<Ledger>, usize)>,
    has_key: bool,
}

impl Ledger {
    /// Enters each write that `work` makes in `ledgers` too, whichever call it belongs to. So the
    /// writes of records that overlap can be told apart, and those of many calls added up.
    pub(crate) fn watch<F: Future, const N: usize>(
        ledgers: [Arc<Self>; N],
        work: F,
    ) -> impl Future<Output = F::Output> {
        WATCHERS.scope(Self::with_watchers(ledgers), work)
    }

    /// `ledgers` and those that watch already, each once.
    fn with_watchers(ledgers: impl IntoIterator<Item = Arc<Self>>) -> Vec<Arc<Self>> {
        let mut all = WATCHERS.try_with(Vec::clone).unwrap_or_default();
        for ledger in ledgers {
            if !all.iter().any(|known| Arc::ptr_eq(known, &ledger)) {
                all.push(ledger);
            }
        }
        all
    }

    /// `request` is the method and the path.
    pub(super) fn begin(self: &Arc<Self>, request: String, has_key: bool) -> PendingWrite {
        let enter = |ledger: Arc<Self>| {
            let number = lock(&ledger.0).begin(request.clone(), has_key);
            (ledger, number)
        };
        let entered = Self::with_watchers([Arc::clone(self)]).into_iter().map(enter).collect();
        PendingWrite { entered, has_key }
    }

    /// Whether any write was applied, or may have been.
    pub(crate) fn has_writes(&self) -> bool {
        let entries = lock(&self.0);
        entries.done > 0 || !entries.in_flight.is_empty()
    }

    pub(crate) fn writes(&self) -> Writes {
        lock(&self.0).writes()
    }

    /// `key` the first time, then `key.write-2` and so on. A plain `key-2` is what the caller might
    /// choose for the next command, whose write the server would then skip.
    pub(super) fn unique_key(&self, key: String) -> String {
        let mut entries = lock(&self.0);
        let uses = entries.keys.entry(key.clone()).or_default();
        *uses += 1;
        if *uses == 1 { key } else { format!("{key}.write-{uses}") }
    }

    /// Keeps `records`, unless other work on records is under way, of which they are then a part.
    pub(crate) fn begin_records(&self, records: &Arc<Mutex<Records>>) {
        lock(&self.0).records.get_or_insert_with(|| Arc::clone(records));
    }

    pub(crate) fn keeps(&self, records: &Arc<Mutex<Records>>) -> bool {
        lock(&self.0).records.as_ref().is_some_and(|kept| Arc::ptr_eq(kept, records))
    }

    pub(crate) fn end_records(&self, records: &Arc<Mutex<Records>>) {
        lock(&self.0).records.take_if(|kept| Arc::ptr_eq(kept, records));
    }

    pub(crate) fn begin_task(self: &Arc<Self>, id: &str, resume_command: Option<String>) {
        for ledger in Self::with_watchers([Arc::clone(self)]) {
            lock(&ledger.0).unfinished_tasks.push(id.to_owned());
        }
        lock(&self.0).tasks.push(RunningTask { id: id.to_owned(), resume_command });
    }

    pub(crate) fn end_task(&self, id: &str) {
        lock(&self.0).tasks.retain(|task| task.id != id);
    }

    /// The task has been seen to succeed or fail.
    pub(crate) fn settle_task(self: &Arc<Self>, id: &str) {
        for ledger in Self::with_watchers([Arc::clone(self)]) {
            lock(&ledger.0).unfinished_tasks.retain(|unfinished| unfinished != id);
        }
    }

    /// The write that started a task has come to nothing, since the task has failed.
    pub(crate) fn retract_write(self: &Arc<Self>) {
        for ledger in Self::with_watchers([Arc::clone(self)]) {
            let done = &mut lock(&ledger.0).done;
            *done = done.saturating_sub(1);
        }
    }

    /// Adds a sentence to the call's error, should it have one.
    pub(crate) fn note(&self, sentence: String) {
        lock(&self.0).notes.push(sentence);
    }

    /// Adds to a call's final error what happened before it.
    pub(crate) fn explain(&self, mut error: Error) -> Error {
        if error.is_cut_short() {
            error = error.with(Field::Writes(self.writes()));
        }
        // Work that fails says these things in its own error. Work that is dropped cannot.
        let records = lock(&self.0).records.take();
        if let Some(records) = records {
            error = lock(&records).explain(error, None);
        }
        let mut entries = lock(&self.0);
        if error.is_cut_short() {
            error = entries.add_running_tasks(error);
        }
        if entries.unkeyed > 0 {
            error = error.not_retryable();
        }
        // `partial` lists them already.
        if error.get_partial().is_none() {
            error = match entries.done {
                0 => error,
                1 => error.noting("One write succeeded before this"),
                done => error.noting(format!("{done} writes succeeded before this")),
            };
        }
        if !entries.in_flight.is_empty() {
            let advice = if entries.unkeyed == 0 {
                "repeat it with the same key"
            } else {
                "check before you repeat it"
            };
            error = error.noting(format!("The write may have happened; {advice}"));
        }
        entries.notes.iter().fold(error, Error::noting)
    }
}

impl Entries {
    fn begin(&mut self, request: String, has_key: bool) -> usize {
        self.begun += 1;
        self.unkeyed += usize::from(!has_key);
        if self.in_flight.len() == MOST_IN_FLIGHT {
            self.in_flight.pop_first();
        }
        self.in_flight.insert(self.begun, request);
        self.begun
    }

    fn add_running_tasks(&mut self, mut error: Error) -> Error {
        // Backwards, so that the fields are left with the earliest.
        for RunningTask { id, resume_command } in self.tasks.drain(..).rev() {
            error = error.noting(format!("Task {id} may still be running")).with(Field::TaskId(id));
            if let Some(command) = resume_command {
                error = error.hint(command);
            }
        }
        error
    }

    fn writes(&self) -> Writes {
        Writes { done: self.done, in_flight: self.in_flight.values().cloned().collect() }
    }
}

impl PendingWrite {
    pub(super) fn succeeded(self) {
        for (ledger, number) in &self.entered {
            let mut entries = lock(&ledger.0);
            entries.in_flight.remove(number);
            entries.done += 1;
        }
    }

    /// The server has said no, so nothing happened.
    pub(super) fn refused(self) {
        for (ledger, number) in &self.entered {
            let mut entries = lock(&ledger.0);
            entries.in_flight.remove(number);
            entries.unkeyed -= usize::from(!self.has_key);
        }
    }
}
