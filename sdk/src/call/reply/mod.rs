//! What a handler can return, and the one form that all of it takes.

mod download;
mod pages;
mod records;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

pub use download::Download;
pub use pages::Pages;
pub use records::Records;

use crate::base::{Json, Result};
use crate::call::command::Schemas;
use crate::client::paging::Pager;
use crate::manifest::Returns;
use crate::schema::Schema;

/// A handler's result: any model, or a [`Reply`], [`Pages`], [`Records`], [`Download`], [`Text`] or
/// [`Outcome`].
#[diagnostic::on_unimplemented(
    message = "a handler cannot return `{Self}`",
    label = "add `#[model]` to this type"
)]
pub trait Output: Sized {
    /// What a `text` formatter is given.
    type Data;
    #[doc(hidden)]
    const RETURNS: Returns = Returns::Json;
    #[doc(hidden)]
    fn schema(schemas: &mut Schemas) -> Schema {
        let _ = schemas;
        Schema::default()
    }
    #[doc(hidden)]
    fn into_outcome(self) -> Result<Outcome>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema> Output for T {
    type Data = T;

    fn schema(schemas: &mut Schemas) -> Schema {
        schemas.output::<T>()
    }

    fn into_outcome(self) -> Result<Outcome> {
        Outcome::json(&self)
    }
}

/// Data with something to say in `meta`.
///
/// ```
/// use agent_cli_sdk::Reply;
///
/// let reply = Reply::new("ord_1").rollback("acme orders cancel ord_1").next("acme orders get ord_1");
/// ```
#[derive(Debug)]
#[must_use]
pub struct Reply<T> {
    data: T,
    meta: Map<String, Value>,
}

impl<T> Reply<T> {
    /// With an empty `meta`.
    pub fn new(data: T) -> Self {
        Self { data, meta: Map::new() }
    }

    /// Says how to undo the command.
    pub fn rollback(self, command: impl Into<String>) -> Self {
        self.meta("rollback", command.into())
    }

    /// Adds a command that is worth running next.
    pub fn next(mut self, command: impl Into<String>) -> Self {
        suggest(&mut self.meta, command.into());
        self
    }

    /// Sets any other key of `meta`.
    pub fn meta(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.meta.insert(key.to_owned(), value.into());
        self
    }
}

pub(crate) fn suggest(meta: &mut Map<String, Value>, command: String) {
    if let Value::Array(next) = meta.entry("next").or_insert(Value::Array(Vec::new())) {
        next.push(command.into());
    }
}

impl<T: Output> Output for Reply<T> {
    type Data = T::Data;
    const RETURNS: Returns = T::RETURNS;

    fn schema(schemas: &mut Schemas) -> Schema {
        T::schema(schemas)
    }

    fn into_outcome(mut self) -> Result<Outcome> {
        let mut outcome = self.data.into_outcome()?;
        outcome.meta.append(&mut self.meta);
        Ok(outcome)
    }
}

/// Text that is printed as it is, with no envelope.
#[derive(Debug)]
pub struct Text(pub String);

impl Output for Text {
    type Data = String;
    const RETURNS: Returns = Returns::Text;

    fn into_outcome(self) -> Result<Outcome> {
        Ok(Payload::Text(self.0).into())
    }
}

/// Any command's result, as a plugin sees it.
#[must_use]
pub struct Outcome {
    pub(crate) payload: Payload,
    pub(crate) meta: Map<String, Value>,
}

pub(crate) enum Payload {
    Json(Json),
    Stream(BoxStream<'static, Result<Record>>),
    File(Download),
    Text(String),
    /// Becomes JSON or a stream before any plugin sees it.
    Pages(Box<Pager>),
}

/// One item of a stream.
pub(crate) struct Record {
    pub(crate) data: Json,
    /// The name of a server-sent event.
    pub(crate) event: Option<String>,
}

impl Outcome {
    /// A result with this data.
    pub fn json(data: &impl Serialize) -> Result<Self> {
        Json::new(data).map(Self::from)
    }

    /// The data, unless this is a stream, a file or text.
    pub fn data(&self) -> Option<&Json> {
        if let Payload::Json(data) = &self.payload { Some(data) } else { None }
    }

    /// Changes each item of a list or a stream, or else the data itself. Files and text pass as
    /// they are.
    pub fn map(self, change: impl Fn(Json) -> Result<Json> + Send + 'static) -> Result<Self> {
        let payload = match self.payload {
            Payload::Json(list) if list.is_array() => Payload::Json(Json::array(
                list.items().into_iter().map(change).collect::<Result<Vec<_>>>()?,
            )),
            Payload::Json(data) => Payload::Json(change(data)?),
            Payload::Stream(records) => {
                let change = move |it: Record| change(it.data).map(|data| Record { data, ..it });
                Payload::Stream(records.and_then(move |it| std::future::ready(change(it))).boxed())
            }
            other => other,
        };
        Ok(Self { payload, ..self })
    }

    /// Sets a key of `meta`.
    pub fn meta(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.meta.insert(key.to_owned(), value.into());
        self
    }
}

impl Output for Outcome {
    type Data = Value;

    fn into_outcome(self) -> Result<Self> {
        Ok(self)
    }
}

impl From<Payload> for Outcome {
    fn from(payload: Payload) -> Self {
        Self { payload, meta: Map::new() }
    }
}

impl From<Json> for Outcome {
    fn from(data: Json) -> Self {
        Payload::Json(data).into()
    }
}

impl From<Json> for Record {
    fn from(data: Json) -> Self {
        Self { data, event: None }
    }
}

impl std::fmt::Debug for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Outcome").field("data", &self.data()).field("meta", &self.meta).finish()
    }
}
