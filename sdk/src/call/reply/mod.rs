//! What a handler can return.

mod download;
mod forward;
mod meta;
mod outcome;
mod pages;
mod raw_body;
mod records;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

pub use download::Download;
pub(crate) use forward::{forward, may_save_body, shape, switched_stream, with_response_meta};
pub(crate) use meta::{Meta, named_meta};
pub use outcome::Outcome;
pub(crate) use outcome::{Payload, RecordResult, Streamed, Streaming};
pub use pages::Pages;
pub(crate) use raw_body::RawBody;
pub use records::Records;

use crate::base::Result;
use crate::call::command::Schemas;
use crate::manifest::Returns;
use crate::schema::Schema;

/// A handler's result: any model, or a [`Reply`], [`Pages`], [`Records`], [`Download`], [`Text`] or
/// [`Outcome`].
///
/// Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "a handler cannot return `{Self}`",
    label = "add `#[model]` to this type"
)]
pub trait Output: Sized {
    /// What a `text` or `render` function is given.
    type Data;
    #[doc(hidden)]
    const RETURNS: Returns = Returns::Json;
    #[doc(hidden)]
    fn schema(schemas: &mut Schemas) -> Schema {
        let _ = schemas;
        Schema::default()
    }
    #[doc(hidden)]
    fn into_outcome(self, _: Seal) -> Result<Outcome>;
}

/// No other crate can name this, and so none can implement or call [`Output::into_outcome`].
#[derive(Debug)]
pub struct Seal;

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema> Output for T {
    type Data = T;

    fn schema(schemas: &mut Schemas) -> Schema {
        schemas.output::<T>()
    }

    fn into_outcome(self, _: Seal) -> Result<Outcome> {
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
    meta: Meta,
}

impl<T> Reply<T> {
    /// With an empty `meta`.
    pub fn new(data: T) -> Self {
        Self { data, meta: Meta::default() }
    }

    /// Says how to undo the command.
    pub fn rollback(self, command: impl Into<String>) -> Self {
        self.meta("rollback", command.into())
    }

    /// Adds a command that is worth running next.
    pub fn next(mut self, command: impl Into<String>) -> Self {
        self.meta.suggest(command.into());
        self
    }

    /// Sets any other key of `meta`.
    pub fn meta(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.meta.set(key, value);
        self
    }
}

impl<T: Output> Output for Reply<T> {
    type Data = T::Data;
    const RETURNS: Returns = T::RETURNS;

    fn schema(schemas: &mut Schemas) -> Schema {
        T::schema(schemas)
    }

    fn into_outcome(self, _: Seal) -> Result<Outcome> {
        let mut outcome = self.data.into_outcome(Seal)?;
        outcome.meta.extend(self.meta);
        Ok(outcome)
    }
}

/// Text that is printed as it is, with no envelope.
#[derive(Debug)]
pub struct Text(pub String);

impl Output for Text {
    type Data = String;
    const RETURNS: Returns = Returns::Text;

    fn into_outcome(self, _: Seal) -> Result<Outcome> {
        Ok(Payload::Text(self.0).into())
    }
}

/// The end of another CLI that has run within this call, and has printed all that there is to
/// say. Return it, and the process exits with its code. See [`Cli::run_within`](crate::Cli::run_within).
#[derive(Debug)]
#[must_use]
pub struct Exit(pub(crate) u8);

impl Exit {
    /// The other CLI's exit code.
    pub fn code(&self) -> u8 {
        self.0
    }
}

impl Output for Exit {
    type Data = ();
    const RETURNS: Returns = Returns::Text;

    fn into_outcome(self, _: Seal) -> Result<Outcome> {
        Ok(Payload::Exit(self.0).into())
    }
}
