//! Work on many records, which says how far it got if one fails.

use serde::Serialize;
use serde_json::{Value, json};

use super::Context;
use crate::base::json::to_value;
use crate::base::progress::Gauge;
use crate::base::{Json, Result};

impl Context {
    /// Works through `records` in order. If one fails, the error's `partial` lists those that were
    /// done, with their results.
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
        let total = records.len();
        let mut seen = Vec::new();
        let mut results = Vec::new();
        let progress =
            self.notices().progress(Gauge::Count { noun: "records", total: Some(total as u64) });
        for record in records {
            seen.push(Json::new(&record)?);
            match work(record).await {
                Ok(result) => results.push(result),
                Err(error) => {
                    let done = results.len();
                    let sentence =
                        format!("{done} of {total} records were done; the next one failed");
                    return Err(error.noting(sentence).partial(partial(&seen, &results)));
                }
            }
            progress.advance(1);
        }
        Ok(results)
    }
}

fn partial(records: &[Json], results: &[impl Serialize]) -> impl Iterator<Item = Value> {
    records.iter().zip(results).enumerate().map(|(index, (record, data))| {
        json!({"index": index, "record": to_value(record).ok(), "data": to_value(data).ok()})
    })
}
