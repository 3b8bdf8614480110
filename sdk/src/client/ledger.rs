//! What a call has done so far. It outlives the work itself, so that the call's error can give an
//! account even when that work is dropped midway, as it is after a signal.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use crate::base::error::{Field, Writes};
use crate::base::{Error, Json, lock};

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
    records: Option<Records>,
    /// Those that are being waited for, the earliest first.
    tasks: Vec<RunningTask>,
    /// What else the caller must be told, a sentence each.
    notes: Vec<String>,
}

/// Work on a list of records that is under way.
struct Records {
    total: usize,
    /// An entry of `partial` for each that is done.
    done: Vec<Json>,
}

struct RunningTask {
    id: String,
    resume_command: Option<String>,
}

/// A write that has been sent. Unless it is settled, it counts as one that may have happened.
pub(super) struct PendingWrite<'a> {
    ledger: &'a Ledger,
    number: usize,
    has_key: bool,
}

/// The outermost work on records in a call, whose progress the ledger keeps.
pub(crate) struct RecordsEntry<'a>(&'a Ledger);

impl Ledger {
    /// `request` is the method and the path.
    pub(super) fn begin(&self, request: String, has_key: bool) -> PendingWrite<'_> {
        let mut entries = lock(&self.0);
        entries.begun += 1;
        entries.unkeyed += usize::from(!has_key);
        let number = entries.begun;
        entries.in_flight.insert(number, request);
        PendingWrite { ledger: self, number, has_key }
    }

    /// `key` the first time, then `key.write-2` and so on. A plain `key-2` is what the caller might
    /// choose for the next command, whose write the server would then skip.
    pub(super) fn unique_key(&self, key: String) -> String {
        let mut entries = lock(&self.0);
        let uses = entries.keys.entry(key.clone()).or_default();
        *uses += 1;
        if *uses == 1 { key } else { format!("{key}.write-{uses}") }
    }

    /// `None` if other work on records is under way, of which this is then a part.
    pub(crate) fn begin_records(&self, total: usize) -> Option<RecordsEntry<'_>> {
        let records = &mut lock(&self.0).records;
        if records.is_some() {
            return None;
        }
        *records = Some(Records { total, done: Vec::new() });
        Some(RecordsEntry(self))
    }

    pub(crate) fn begin_task(&self, id: &str, resume_command: Option<String>) {
        lock(&self.0).tasks.push(RunningTask { id: id.to_owned(), resume_command });
    }

    pub(crate) fn end_task(&self, id: &str) {
        lock(&self.0).tasks.retain(|task| task.id != id);
    }

    /// The write that started a task has come to nothing, since the task has failed.
    pub(crate) fn retract_write(&self) {
        let done = &mut lock(&self.0).done;
        *done = done.saturating_sub(1);
    }

    /// Adds a sentence to the call's error, should it have one.
    pub(crate) fn note(&self, sentence: String) {
        lock(&self.0).notes.push(sentence);
    }

    /// Adds to a call's final error what happened before it.
    pub(crate) fn explain(&self, mut error: Error) -> Error {
        let mut entries = lock(&self.0);
        if error.is_cut_short() {
            error = entries.add_unfinished_work(error);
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
    /// Work that fails says these things in its own error. Work that is dropped cannot.
    fn add_unfinished_work(&mut self, mut error: Error) -> Error {
        let in_flight = self.in_flight.values().cloned().collect();
        error = error.with(Field::Writes(Writes { done: self.done, in_flight }));
        if let Some(Records { total, done }) = self.records.take() {
            error = error.noting(format!("{} of {total} records were done", done.len()));
            error = error.with(Field::Partial(done));
        }
        // Backwards, so that the fields are left with the earliest.
        for RunningTask { id, resume_command } in self.tasks.drain(..).rev() {
            error = error.noting(format!("Task {id} may still be running")).with(Field::TaskId(id));
            if let Some(command) = resume_command {
                error = error.hint(command);
            }
        }
        error
    }
}

impl PendingWrite<'_> {
    pub(super) fn succeeded(self) {
        let mut entries = lock(&self.ledger.0);
        entries.in_flight.remove(&self.number);
        entries.done += 1;
    }

    /// The server has said no, so nothing happened.
    pub(super) fn refused(self) {
        let mut entries = lock(&self.ledger.0);
        entries.in_flight.remove(&self.number);
        entries.unkeyed -= usize::from(!self.has_key);
    }
}

impl RecordsEntry<'_> {
    pub(crate) fn add(&self, entry: Json) {
        if let Some(records) = &mut lock(&self.0.0).records {
            records.done.push(entry);
        }
    }

    pub(crate) fn close(self) {
        lock(&self.0.0).records = None;
    }
}
