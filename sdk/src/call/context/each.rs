//! Work on many records, which says how far it got if one fails or the call is stopped.

use serde::Serialize;
use serde_json::Value;

use super::Context;
use crate::base::error::Field;
use crate::base::progress::{Gauge, Progress};
use crate::base::{Error, Json, Result};
use crate::client::RecordsEntry;

impl Context {
    /// Works through `records` in order. If one fails, or a signal stops the call, the error's
    /// `partial` lists those that were done, with their results.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # async fn void(cx: &Context, ids: Vec<String>) -> Result<Vec<()>> {
    /// cx.each(ids, |id| cx.delete("/invoices/{id}").param("id", id).send()).await
    /// # }
    /// ```
    pub async fn each<T: Serialize, U: Serialize, F: Future<Output = Result<U>>>(
        &self,
        records: Vec<T>,
        mut work: impl FnMut(T) -> F,
    ) -> Result<Vec<U>> {
        let mut tally = self.tally(records.len());
        let mut results = Vec::new();
        for record in records {
            let shown = Json::new(&record)?;
            match work(record).await {
                Ok(result) => {
                    tally.add(shown, Json::new(&result).unwrap_or_else(|_| Value::Null.into()));
                    results.push(result);
                }
                Err(error) => return Err(tally.fail(error, "the next one failed")),
            }
        }
        tally.finish();
        Ok(results)
    }

    pub(crate) fn tally(&self, total: usize) -> Tally<'_> {
        Tally {
            total,
            done: Vec::new(),
            progress: self
                .notices()
                .progress(Gauge::Count { noun: "records", total: Some(total as u64) }),
            in_ledger: self.ledger().begin_records(total),
        }
    }
}

/// The records that are done. Unless it is finished or failed, they stay in the call's ledger.
pub(crate) struct Tally<'a> {
    total: usize,
    done: Vec<Json>,
    progress: Progress,
    in_ledger: Option<RecordsEntry<'a>>,
}

impl Tally<'_> {
    pub(crate) fn add(&mut self, record: Json, data: Json) {
        let index = Value::from(self.done.len()).into();
        let entry = Json::object([("index", index), ("record", record), ("data", data)]);
        if let Some(in_ledger) = &self.in_ledger {
            in_ledger.add(entry.clone());
        }
        self.done.push(entry);
        self.progress.advance(1);
    }

    /// `error` with what was done. `what_failed` ends the sentence that says how much that was.
    pub(crate) fn fail(mut self, error: Error, what_failed: &str) -> Error {
        let done = std::mem::take(&mut self.done);
        let sentence = format!("{} of {} records were done; {what_failed}", done.len(), self.total);
        self.finish();
        error.noting(sentence).with(Field::Partial(done))
    }

    pub(crate) fn finish(self) {
        if let Some(in_ledger) = self.in_ledger {
            in_ledger.close();
        }
    }
}
