//! A handler's work on many records.

use futures_util::{TryStreamExt, stream};
use serde::Serialize;

use super::Context;
use crate::base::{Json, Result};
use crate::call::schedule::Job;
use crate::call::tally::Tally;
use crate::client::ledger::{RecordStart, Records};

impl Context {
    /// Works through `records` in order, and gives their results in that order. If one fails, or a
    /// signal stops the call, the error's `partial` lists those that were done, with their results.
    ///
    /// The work of several overlaps only in a command with a `piped` field, and only if its caller
    /// passes `--concurrency`.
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
        let shown = records.iter().map(Json::new).collect::<Result<Vec<_>>>()?;
        let tally = Tally::new(self, Records::new(Some(records.len()))).with_progress(self);
        let mut records = records.into_iter().zip(shown).enumerate();
        let next_job = || {
            let (index, (record, shown)) = records.next()?;
            let start = RecordStart {
                index,
                shown: Some(shown),
                is_one_write: false,
                is_repeatable: false,
            };
            Some(Job { is_write: true, work: tally.clone().track(start, work(record), as_data) })
        };
        let jobs = stream::iter(std::iter::from_fn(next_job));
        let mut done = tally.clone().until_failure(jobs, Some(self.records_at_once(&tally)));
        let mut results = Vec::new();
        while let Some((_, result)) = done.try_next().await? {
            results.push(result);
        }
        Ok(results)
    }

    fn records_at_once(&self, tally: &Tally) -> usize {
        let options = self.options();
        let is_for_piped = self.command().piped_param().is_some() && tally.is_outermost();
        let asked = options.concurrency.filter(|_| is_for_piped).unwrap_or(1);
        // Two records may make the same request, and which comes first decides on their keys.
        if asked > 1 && options.idempotency_key.is_some() {
            let message = "With an idempotency key, this command takes its records one at a time. \
                           Add --each to have them overlap";
            self.notice("not_concurrent", message);
            return 1;
        }
        asked
    }
}

fn as_data(result: &impl Serialize) -> Json {
    Json::new(result).unwrap_or_else(|_| Json::null())
}
