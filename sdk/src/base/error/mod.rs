//! The one error type: a category that fixes the exit code, and advice on what to do next.

mod status;

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

pub use crate::manifest::Category;
pub use status::Statuses;
pub(crate) use status::{StatusRule, capped, from_response, message_in};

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
/// assert_eq!(error.category().exit_code(), 6);
/// ```
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Error(pub(crate) Box<Report>);

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Report {
    #[serde(rename = "type")]
    pub(crate) category: Category,
    pub(crate) subtype: Cow<'static, str>,
    pub(crate) message: String,
    /// The optional fields, in the order in which they were set.
    #[serde(flatten)]
    pub(crate) fields: Map<String, Value>,
    /// The cause may be gone in a moment, so another attempt is worth making.
    #[serde(skip)]
    pub(crate) transient: bool,
    /// The server may have acted on the request.
    #[serde(skip)]
    pub(crate) maybe_applied: bool,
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

    pub(crate) fn decode(message: impl fmt::Display) -> Self {
        Self::internal("decode_failure", message)
    }

    /// A mistake of the CLI's author.
    pub(crate) fn contract(message: impl fmt::Display) -> Self {
        Self::internal("contract_violation", message)
    }

    /// An `io_error` that reads "Cannot `action` `path`: `cause`".
    pub fn io(action: &str, path: impl AsRef<std::path::Path>, cause: impl fmt::Display) -> Self {
        Self::internal("io_error", format!("Cannot {action} {}: {cause}", path.as_ref().display()))
    }

    pub(crate) fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Self::internal("unknown", format!("The command crashed: {cause}"))
            .hint("This is a bug; report it to the CLI's authors")
    }

    /// Says what to do next. Give a runnable command where one exists.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.with("hint", hint.into())
    }

    /// Names the argument at fault, such as `--limit`.
    pub fn param(self, param: impl Into<String>) -> Self {
        self.with("param", param.into())
    }

    /// Attaches the server's own account of the failure.
    pub fn details(self, details: Value) -> Self {
        self.with("details", details)
    }

    /// Sets the HTTP status.
    pub fn code(self, status: u16) -> Self {
        self.with("code", status)
    }

    /// Says that running the same command again may succeed. The mark is taken off again if that
    /// could repeat a write.
    pub fn retryable(self) -> Self {
        self.with("retryable", true)
    }

    /// Says how many seconds to wait before running the command again.
    pub fn retry_after(self, seconds: u64) -> Self {
        self.with("retry_after", seconds)
    }

    /// Lists the OAuth scopes that the caller lacks.
    pub fn missing_scopes(self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with("missing_scopes", scopes.into_iter().map(Into::into).collect::<Vec<String>>())
    }

    /// Says what was done before the failure, item by item.
    pub fn partial(self, items: impl IntoIterator<Item = Value>) -> Self {
        self.with("partial", items.into_iter().collect::<Value>())
    }

    /// Files the error under another category and subtype, and keeps the rest.
    pub fn recast(mut self, category: Category, subtype: impl Into<Cow<'static, str>>) -> Self {
        (self.0.category, self.0.subtype) = (category, subtype.into());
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

    /// One of the envelope's optional fields, such as `code` or `details`.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.0.fields.get(name)
    }

    pub(crate) fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.fields.insert(name.to_owned(), value.into());
        self
    }

    pub(crate) fn without(mut self, name: &str) -> Self {
        self.0.fields.shift_remove(name);
        self
    }

    /// Makes `command` the hint, and keeps an earlier hint in the message.
    pub(crate) fn advising(self, command: String) -> Self {
        match self.field("hint").and_then(Value::as_str).map(str::to_owned) {
            Some(earlier) => self.noting(earlier).hint(command),
            None => self.hint(command),
        }
    }

    /// Marks it as having come when the server may have acted already.
    pub(crate) fn maybe_applied(mut self) -> Self {
        self.0.maybe_applied = true;
        self
    }

    /// Adds a sentence to the message.
    pub(crate) fn noting(mut self, sentence: impl fmt::Display) -> Self {
        self.0.message = format!("{}. {sentence}", self.0.message.trim_end_matches('.'));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

/// The name among `names` that `typo` most likely stands for.
pub(crate) fn nearest<T: AsRef<str>>(typo: &str, names: impl IntoIterator<Item = T>) -> Option<T> {
    let typo: String = typo.chars().take(64).flat_map(char::to_lowercase).collect();
    let scored =
        names.into_iter().map(|name| (strsim::jaro(&typo, &name.as_ref().to_lowercase()), name));
    scored
        .filter(|(score, _)| *score > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}
