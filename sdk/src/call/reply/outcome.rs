//! The one form that every result takes.

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use serde::Serialize;
use serde_json::Value;

use super::{Download, Meta, Output, RawBody, Seal};
use crate::base::{Json, Result};
use crate::client::events::Record;
use crate::client::paging::{Pager, Pagination};

/// Any command's result, as a plugin sees it.
#[must_use]
pub struct Outcome {
    pub(crate) payload: Payload,
    pub(crate) meta: Meta,
    pub(crate) pagination: Option<Pagination>,
}

pub(crate) enum Payload {
    Json(Json),
    Stream(Streaming),
    File(Download),
    Text(String),
    Exit(u8),
    /// Becomes JSON or a stream before any plugin sees it.
    Pages(Box<Pager>),
    /// Becomes a file or JSON once every plugin has seen it.
    Raw(RawBody),
}

pub(crate) type Streaming = BoxStream<'static, Result<Streamed>>;

pub(crate) enum Streamed {
    Record(Record),
    /// Comes last, if the records are the items of a paged list.
    End(Pagination),
    /// Comes only from `--each`, after the plugins have seen it as an outcome of its own.
    Result(Box<RecordResult>),
}

/// The whole result of the call for one record.
pub(crate) struct RecordResult {
    pub(crate) data: Json,
    pub(crate) meta: Meta,
    pub(crate) pagination: Option<Pagination>,
}

impl Outcome {
    /// A result with this data.
    pub fn json(data: &impl Serialize) -> Result<Self> {
        Json::new(data).map(Self::from)
    }

    pub(super) fn records(records: BoxStream<'static, Result<Record>>) -> Self {
        Payload::Stream(records.map_ok(Streamed::Record).boxed()).into()
    }

    /// The data, unless this is a stream, text, or bound for a file. [`Outcome::map`] reaches the
    /// data of a stream or a saved response too.
    pub fn data(&self) -> Option<&Json> {
        if let Payload::Json(data) = &self.payload { Some(data) } else { None }
    }

    /// Changes each item of a list or a stream, or else the data itself. Downloads and text
    /// pass as they are.
    pub fn map(self, change: impl Fn(Json) -> Result<Json> + Send + 'static) -> Result<Self> {
        let payload = match self.payload {
            Payload::Json(list) if list.is_array() => Payload::Json(Json::array(
                list.items().into_iter().map(change).collect::<Result<Vec<_>>>()?,
            )),
            Payload::Json(data) => Payload::Json(change(data)?),
            Payload::Stream(records) => {
                let change = move |streamed| match streamed {
                    Streamed::Record(it) => {
                        Ok(Streamed::Record(Record { data: change(it.data)?, ..it }))
                    }
                    end => Ok(end),
                };
                Payload::Stream(records.and_then(move |it| std::future::ready(change(it))).boxed())
            }
            Payload::Raw(body) => Payload::Raw(body.then(Box::new(change))),
            other => other,
        };
        Ok(Self { payload, ..self })
    }

    /// Sets a key of `meta`.
    pub fn meta(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.meta.set(key, value);
        self
    }
}

impl Output for Outcome {
    type Data = Value;

    fn into_outcome(self, _: Seal) -> Result<Self> {
        Ok(self)
    }
}

impl From<Payload> for Outcome {
    fn from(payload: Payload) -> Self {
        Self { payload, meta: Meta::default(), pagination: None }
    }
}

impl From<Json> for Outcome {
    fn from(data: Json) -> Self {
        Payload::Json(data).into()
    }
}

impl std::fmt::Debug for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Outcome").field("data", &self.data()).field("meta", &self.meta).finish()
    }
}
