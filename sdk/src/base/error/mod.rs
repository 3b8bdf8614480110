//! The one error type: a category that fixes the exit code, and advice on what to do next.

mod api_code;
mod challenge;
mod field;
mod message;
mod rate_limit;
mod status;
mod xml;

use std::borrow::Cow;
use std::fmt;
use std::mem::discriminant;
use std::sync::OnceLock;

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::Json;
pub use crate::manifest::Category;
pub(crate) use api_code::Clues;
use api_code::api_code_in;
pub(crate) use challenge::challenge_attribute;
pub(crate) use field::{BadArgument, Field, RecordReport, RecordTask, Writes};
pub(crate) use message::message_in;
pub(crate) use rate_limit::{retry_after, with_rate_limit};
pub use status::Statuses;
pub(crate) use status::{MAX_MESSAGE_CHARS, details, from_response};
pub(crate) use xml::from_xml;

/// The result of a handler or a plugin.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, as it appears under `error` in the envelope.
///
/// No other error converts into it by itself, because only you know its category.
///
/// ```
/// use agent_cli_sdk::Error;
///
/// let error = Error::policy("access_denied", "Refunds are frozen").hint("Ask finance");
/// assert_eq!(error.exit_code(), 6);
/// assert_eq!(error.get_hint(), Some("Ask finance"));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Report>);

#[derive(Clone, Debug, Default)]
struct Report {
    category: Category,
    subtype: Cow<'static, str>,
    message: String,
    /// In the order in which they were first set, which is their order in the envelope.
    fields: Vec<Field>,
    /// `fields` as JSON, made when [`Error::field`] first asks.
    rendered: OnceLock<Map<String, Value>>,
    /// What is wrong with `param`, as the rest of a sentence that its name starts.
    complaint: Option<String>,
    /// Those of the last response, for `meta`, if the caller has asked for them.
    headers: Option<Json>,
    /// The signal that ended the call.
    signal: Option<u8>,
    is_cut_short: bool,
    /// The cause may be gone in a moment, so another attempt is worth making.
    is_transient: bool,
    /// The server may have acted on the request.
    may_have_applied: bool,
}

/// The value in `$error`'s field `$variant`, if it has that field.
macro_rules! get {
    ($error:expr, $variant:ident) => {
        $error.0.fields.iter().find_map(|field| match field {
            Field::$variant(value) => Some(value),
            _ => None,
        })
    };
}

macro_rules! constructors {
    ($($name:ident $category:ident $docs:literal,)*) => {$(
        #[doc = $docs]
        pub fn $name(subtype: impl Into<Cow<'static, str>>, message: impl fmt::Display) -> Self {
            Self::new(Category::$category, subtype, message)
        }
    )*};
}

impl Error {
    constructors! {
        api Api "The API refused or failed. Exit 1.",
        validation Validation "The caller's input is wrong. Exit 2.",
        authentication Authentication "The caller is not logged in. Exit 3.",
        authorization Authorization "The caller may not do this. Exit 3.",
        config Config "The set-up is missing or wrong. Exit 3.",
        network Network "The API could not be reached. Exit 4.",
        internal Internal "The CLI or its machine failed. Exit 5.",
        policy Policy "A rule forbids this. Exit 6.",
        confirmation Confirmation "Someone must agree first. Exit 10.",
    }

    pub(crate) fn new(
        category: Category,
        subtype: impl Into<Cow<'static, str>>,
        message: impl fmt::Display,
    ) -> Self {
        let (subtype, message) = (subtype.into(), message.to_string());
        Self(Box::new(Report { category, subtype, message, ..Report::default() }))
    }

    pub(crate) fn invalid(message: impl fmt::Display) -> Self {
        Self::validation("invalid_argument", message)
    }

    /// `complaint` continues the sentence that `param` starts, as in "must not be empty".
    pub(crate) fn bad_argument(param: impl Into<String>, complaint: impl fmt::Display) -> Self {
        let param = param.into();
        let mut error = Self::invalid(format!("{param} {complaint}")).param(param);
        error.0.complaint = Some(complaint.to_string());
        error
    }

    pub(crate) fn rate_limited(message: impl fmt::Display) -> Self {
        Self::api(rate_limit::RATE_LIMITED, message)
    }

    pub(crate) fn is_rate_limited(&self) -> bool {
        self.subtype() == rate_limit::RATE_LIMITED
    }

    pub(crate) fn cancelled() -> Self {
        Self::internal("cancelled", "The caller cancelled the call").cut_short()
    }

    pub(crate) fn interrupted(signal: u8) -> Self {
        let mut error = Self::internal("interrupted", "The call was interrupted");
        error.0.signal = Some(signal);
        error.cut_short()
    }

    /// Whether a signal has ended the call.
    pub(crate) fn is_interruption(&self) -> bool {
        self.0.signal.is_some()
    }

    pub(crate) fn with_subtype(mut self, subtype: &'static str) -> Self {
        self.0.subtype = subtype.into();
        self
    }

    /// Whether the call's work was dropped midway, as opposed to having failed.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.0.is_cut_short
    }

    pub(crate) fn cut_short(mut self) -> Self {
        self.0.is_cut_short = true;
        self
    }

    pub(crate) fn decode(message: impl fmt::Display) -> Self {
        Self::internal("decode_failure", message)
    }

    /// A mistake of the CLI's author.
    pub(crate) fn contract(message: impl fmt::Display) -> Self {
        Self::internal("contract_violation", message)
    }

    /// For a variant of a manifest type that has no code here yet.
    pub(crate) fn unsupported(what: &str) -> Self {
        Self::contract(format!("This release does not support the command's {what}"))
    }

    /// An `io_error` that reads "Cannot `action` `path`: `cause`".
    pub fn io(action: &str, path: impl AsRef<std::path::Path>, cause: impl fmt::Display) -> Self {
        Self::internal("io_error", format!("Cannot {action} {}: {cause}", path.as_ref().display()))
    }

    /// Says what to do next. Give a runnable command where one exists.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.with(Field::Hint(hint.into()))
    }

    /// The error for a response that lacks the payload at `place`.
    pub(crate) fn nothing_at(place: &str) -> Self {
        Self::decode(format!("The response has nothing at `{place}`"))
    }

    /// Names the argument at fault, such as `--limit`.
    pub fn param(self, param: impl Into<String>) -> Self {
        self.with(Field::Param(param.into()))
    }

    /// Attaches the server's own account of the failure.
    pub fn details(self, details: Value) -> Self {
        self.with(Field::Details(details.into()))
    }

    /// Sets the HTTP status.
    pub fn code(self, status: u16) -> Self {
        self.with(Field::Code(status))
    }

    /// Sets the API's own code for the failure, such as `index_not_found`.
    pub fn api_code(self, code: impl Into<String>) -> Self {
        self.with(Field::ApiCode(code.into()))
    }

    /// Sets the API's own code, if `body` has one.
    pub(crate) fn with_api_code_in(self, body: &Value, clues: &Clues<'_>) -> Self {
        match api_code_in(body, clues) {
            Some(code) => self.api_code(code),
            None => self,
        }
    }

    /// Says that running the same command again may succeed. The mark is taken off again if that
    /// could repeat a write.
    pub fn retryable(self) -> Self {
        self.with(Field::Retryable(true))
    }

    /// Says how many seconds to wait before running the command again.
    pub fn retry_after(self, seconds: u64) -> Self {
        self.with(Field::RetryAfter(seconds))
    }

    /// Lists the OAuth scopes that the caller lacks.
    pub fn missing_scopes(self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(Field::MissingScopes(scopes.into_iter().map(Into::into).collect()))
    }

    /// Says what was done before the failure, item by item.
    pub fn partial(self, items: impl IntoIterator<Item = Value>) -> Self {
        self.with(Field::Partial(items.into_iter().map(Json::from).collect()))
    }

    /// Files the error under another category and subtype, and keeps the rest.
    pub fn recast(mut self, category: Category, subtype: impl Into<Cow<'static, str>>) -> Self {
        self.0.category = category;
        self.0.subtype = subtype.into();
        self
    }

    /// The category, which is `type` in the envelope.
    pub fn category(&self) -> Category {
        self.0.category
    }

    /// The finer kind, such as `not_found`.
    pub fn subtype(&self) -> &str {
        &self.0.subtype
    }

    /// The process's exit code: the category's, or after a signal the shell's for that signal.
    pub fn exit_code(&self) -> u8 {
        self.0.signal.map_or(self.category().exit_code(), |signal| 128 + signal)
    }

    /// What to do next.
    pub fn get_hint(&self) -> Option<&str> {
        get!(self, Hint).map(String::as_str)
    }

    /// The argument at fault.
    pub fn get_param(&self) -> Option<&str> {
        get!(self, Param).map(String::as_str)
    }

    /// The server's own account of the failure.
    pub fn get_details(&self) -> Option<&Json> {
        get!(self, Details)
    }

    /// The HTTP status.
    pub fn get_code(&self) -> Option<u16> {
        get!(self, Code).copied()
    }

    /// The API's own code for the failure. A number is given as text.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # async fn drop_index(cx: &Context) -> Result<()> {
    /// match cx.delete("/indexes/books").send().await {
    ///     Err(error) if error.get_api_code() == Some("index_not_found") => Ok(()),
    ///     result => result,
    /// }
    /// # }
    /// ```
    pub fn get_api_code(&self) -> Option<&str> {
        get!(self, ApiCode).map(String::as_str)
    }

    /// The server's ID for the request.
    pub fn get_request_id(&self) -> Option<&str> {
        get!(self, RequestId).map(String::as_str)
    }

    /// How many seconds to wait before running the command again.
    pub fn get_retry_after(&self) -> Option<u64> {
        get!(self, RetryAfter).copied()
    }

    /// The OAuth scopes that the caller lacks.
    pub fn get_missing_scopes(&self) -> Option<&[String]> {
        get!(self, MissingScopes).map(Vec::as_slice)
    }

    /// What was done before the failure, item by item.
    pub fn get_partial(&self) -> Option<&[Json]> {
        get!(self, Partial).map(Vec::as_slice)
    }

    pub(crate) fn get_records(&self) -> Option<&RecordReport> {
        get!(self, Records).map(Box::as_ref)
    }

    /// Whether running the same command again may succeed.
    pub fn is_retryable(&self) -> bool {
        get!(self, Retryable).is_some()
    }

    /// Any of the envelope's optional fields, such as `code` or `details`, as JSON.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.rendered_fields().get(name)
    }

    fn rendered_fields(&self) -> &Map<String, Value> {
        self.0.rendered.get_or_init(|| {
            let entries =
                self.0.fields.iter().filter_map(|field| match serde_json::to_value(field) {
                    Ok(Value::Object(entry)) => Some(entry),
                    _ => None,
                });
            entries.flatten().collect()
        })
    }

    fn fields_mut(&mut self) -> &mut Vec<Field> {
        self.0.rendered.take();
        &mut self.0.fields
    }

    pub(crate) fn with(mut self, field: Field) -> Self {
        let fields = self.fields_mut();
        match fields.iter_mut().find(|known| discriminant(*known) == discriminant(&field)) {
            Some(known) => *known = field,
            None => fields.push(field),
        }
        self
    }

    /// Changes the message and each field.
    pub(crate) fn edit(
        mut self,
        message: impl FnOnce(&mut String),
        field: impl FnMut(&mut Field),
    ) -> Self {
        message(&mut self.0.message);
        self.fields_mut().iter_mut().for_each(field);
        self
    }

    /// Calls the argument at fault `spelling`, in `param` and at the start of the message.
    pub(crate) fn respelled(mut self, spelling: &str) -> Self {
        self.0.message = match &self.0.complaint {
            Some(complaint) => format!("{spelling} {complaint}"),
            None => format!("{spelling} is invalid: {self}"),
        };
        self.param(spelling)
    }

    pub(crate) fn with_headers(mut self, headers: Option<Json>) -> Self {
        // The error of a record of `--each` has those of its own call already.
        self.0.headers = headers.or(self.0.headers.take());
        self
    }

    pub(crate) fn headers(&self) -> Option<&Json> {
        self.0.headers.as_ref()
    }

    pub(crate) fn not_retryable(mut self) -> Self {
        self.fields_mut().retain(|field| !matches!(field, Field::Retryable(_)));
        self
    }

    /// Says whether the cause may be gone in a moment, so that the client should try again.
    pub(crate) fn transient(mut self, is_transient: bool) -> Self {
        self.0.is_transient = is_transient;
        self
    }

    pub(crate) fn is_transient(&self) -> bool {
        self.0.is_transient
    }

    /// Says whether the server may have acted on the request.
    pub(crate) fn maybe_applied(mut self, may_have_applied: bool) -> Self {
        self.0.may_have_applied = may_have_applied;
        self
    }

    pub(crate) fn may_have_applied(&self) -> bool {
        self.0.may_have_applied
    }

    /// Makes `command` the hint, and keeps an earlier hint in the message.
    pub(crate) fn advising(self, command: String) -> Self {
        match self.get_hint().map(str::to_owned) {
            Some(earlier) => self.noting(earlier).hint(command),
            None => self.hint(command),
        }
    }

    /// Adds a sentence to the message.
    pub(crate) fn noting(mut self, sentence: impl fmt::Display) -> Self {
        self.0.message = format!("{}. {sentence}", self.0.message.trim_end_matches('.'));
        self
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", &self.category())?;
        map.serialize_entry("subtype", self.subtype())?;
        map.serialize_entry("message", &self.0.message)?;
        for field in &self.0.fields {
            // A field is an object with one key. As text, it keeps the digits of its numbers.
            for (key, value) in Json::new(field).map_err(S::Error::custom)?.fields() {
                map.serialize_entry(&key, &value)?;
            }
        }
        map.end()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
