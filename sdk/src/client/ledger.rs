//! Counts a call's writes, so that an error can say what has already happened.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::base::{Error, lock};

#[derive(Default)]
pub(crate) struct Ledger(Mutex<Writes>);

#[derive(Default)]
struct Writes {
    done: usize,
    /// Writes that were sent and have had no clear answer.
    unsure: usize,
    /// How often each idempotency key has been used.
    keys: HashMap<String, usize>,
}

/// A write that has been sent. Unless it is settled, it counts as one that may have happened.
pub(super) struct PendingWrite<'a>(&'a Ledger);

impl Ledger {
    pub(super) fn begin(&self) -> PendingWrite<'_> {
        lock(&self.0).unsure += 1;
        PendingWrite(self)
    }

    /// `key` the first time, then `key.write-2` and so on. A plain `key-2` is what the caller might
    /// choose for the next command, whose write the server would then skip.
    pub(super) fn unique_key(&self, key: String) -> String {
        let mut writes = lock(&self.0);
        let uses = writes.keys.entry(key.clone()).or_default();
        *uses += 1;
        if *uses == 1 { key } else { format!("{key}.write-{uses}") }
    }

    /// Adds to a call's final error which writes happened. `has_key` is whether a repeat is harmless.
    pub(crate) fn explain(&self, mut error: Error, has_key: bool) -> Error {
        let Writes { done, unsure, .. } = *lock(&self.0);
        if done + unsure > 0 && !has_key {
            error = error.not_retryable();
        }
        // `partial` lists them already.
        if error.get_partial().is_none() {
            error = match done {
                0 => error,
                1 => error.noting("One write succeeded before this"),
                _ => error.noting(format!("{done} writes succeeded before this")),
            };
        }
        if unsure > 0 {
            let advice =
                if has_key { "repeat it with the same key" } else { "check before you repeat it" };
            error = error.noting(format!("The write may have happened; {advice}"));
        }
        error
    }
}

impl PendingWrite<'_> {
    pub(super) fn succeeded(self) {
        let mut writes = lock(&self.0.0);
        writes.unsure -= 1;
        writes.done += 1;
    }

    /// The server has said no, so nothing happened.
    pub(super) fn refused(self) {
        lock(&self.0.0).unsure -= 1;
    }
}
