//! Counts a call's writes, so that an error can say what has already happened.

use std::collections::HashMap;

use crate::base::Error;

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    done: usize,
    /// Writes that were sent and have had no clear answer.
    unsure: usize,
    keys: HashMap<String, usize>,
}

impl Ledger {
    pub(crate) fn begin(&mut self) {
        self.unsure += 1;
    }

    pub(crate) fn succeed(&mut self) {
        self.settle();
        self.done += 1;
    }

    /// The server has said no, so nothing happened.
    pub(crate) fn refuse(&mut self) {
        self.settle();
    }

    fn settle(&mut self) {
        self.unsure = self.unsure.saturating_sub(1);
    }

    /// `key` the first time, then `key.write-2` and so on. A plain `key-2` is what the caller might
    /// choose for the next command, whose write the server would then skip.
    pub(crate) fn unique_key(&mut self, key: String) -> String {
        let uses = self.keys.entry(key.clone()).or_default();
        *uses += 1;
        if *uses == 1 { key } else { format!("{key}.write-{uses}") }
    }

    pub(crate) fn explain(&self, mut error: Error, has_key: bool) -> Error {
        if self.done + self.unsure > 0 && !has_key {
            error = error.without("retryable");
        }
        // `partial` has said it already.
        error = match self.done {
            _ if error.field("partial").is_some() => error,
            0 => error,
            1 => error.noting("One write succeeded before this"),
            done => error.noting(format!("{done} writes succeeded before this")),
        };
        match self.unsure {
            0 => error,
            _ if has_key => {
                error.noting("The write may have happened; repeat it with the same key")
            }
            _ => error.noting("The write may have happened; check before you repeat it"),
        }
    }
}
