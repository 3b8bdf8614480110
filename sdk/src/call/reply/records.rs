//! A stream of records in a handler's hands.

use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Poll, ready};

use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Outcome, Output, Seal};
use crate::base::json::Mapper;
use crate::base::{Json, Result};
use crate::call::command::{Schemas, through};
use crate::client::events::{Record, fit_for};
use crate::manifest::Returns;
use crate::schema::Schema;

/// Records of type `T`, as they arrive. Return it, and each is printed on its own line at once.
///
/// ```
/// # use agent_cli_sdk::prelude::*;
/// # #[model] struct Event { kind: String }
/// # async fn watch(cx: &Context) -> Result<Records<Event>> {
/// cx.get("/events").records().await
/// # }
/// ```
#[must_use]
pub struct Records<T>(BoxStream<'static, Result<Record>>, PhantomData<fn() -> T>);

impl<T> Records<T> {
    /// A handler's own stream.
    pub fn new(records: impl Stream<Item = Result<T>> + Send + 'static) -> Self
    where
        T: Serialize,
    {
        Self(records.map(|record| Json::new(&record?).map(Record::from)).boxed(), PhantomData)
    }

    pub(in crate::call) fn from_response(records: BoxStream<'static, Result<Record>>) -> Self {
        Self(records, PhantomData)
    }
}

impl<T: DeserializeOwned> Stream for Records<T> {
    type Item = Result<T>;

    fn poll_next(
        mut self: Pin<&mut Self>,
        cx: &mut std::task::Context<'_>,
    ) -> Poll<Option<Result<T>>> {
        while let Some(record) = ready!(self.0.poll_next_unpin(cx)?) {
            let decoded = record.data.decode();
            if decoded.is_ok() || !record.is_empty_event {
                return Poll::Ready(Some(decoded));
            }
        }
        Poll::Ready(None)
    }
}

impl<T: Serialize + DeserializeOwned + JsonSchema> Output for Records<T> {
    type Data = T;
    const RETURNS: Returns = Returns::Stream;

    fn schema(schemas: &mut Schemas) -> Schema {
        schemas.output::<T>()
    }

    fn into_outcome(self, _: Seal) -> Result<Outcome> {
        let mapper: Mapper = through::<T>;
        Outcome::records(fit_for(Some(mapper), self.0)).map(move |record| mapper(&record))
    }
}

impl<T> std::fmt::Debug for Records<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Records").finish_non_exhaustive()
    }
}
