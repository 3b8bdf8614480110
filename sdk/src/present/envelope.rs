//! The one line of JSON that callers can rely on.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::base::{Error, Json};
use crate::call::reply::Meta;
use crate::call::{Context, Identity};
use crate::client::paging::Pagination;

/// A success. Its data is written as it is, with no copy.
pub(crate) struct Envelope<'a> {
    source: &'a str,
    identity: Option<Identity>,
    is_dry_run: bool,
    data: &'a Json,
    meta: Meta,
}

impl<'a> Envelope<'a> {
    /// For data from the CLI called `source` that is no call's result.
    pub(crate) fn new(source: &'a str, data: &'a Json) -> Self {
        let envelope =
            Self { source, identity: None, is_dry_run: false, data, meta: Meta::default() };
        envelope.with("count", data.count())
    }

    pub(crate) fn of_call(cx: &'a Context, data: &'a Json) -> Self {
        Self { identity: cx.identity(), is_dry_run: cx.is_dry_run(), ..Self::new(cx.name(), data) }
            .with("headers", cx.shown_headers())
    }

    /// For a call's whole result, as opposed to one of its records.
    pub(crate) fn of_result(
        cx: &'a Context,
        data: &'a Json,
        pagination: Option<&Pagination>,
        meta: &Meta,
    ) -> Self {
        Self::of_call(cx, data).with("pagination", pagination).with_meta(meta)
    }

    /// The same with other data, such as a filter has made of it.
    pub(crate) fn with_data(mut self, data: &'a Json) -> Self {
        self.meta.remove("count");
        Self { data, ..self }.with("count", data.count())
    }

    /// Sets a key of `meta`, if there is a value for it.
    pub(crate) fn with(mut self, key: &str, value: Option<impl Serialize>) -> Self {
        if let Some(value) = value {
            self.meta.set(key, json!(value));
        }
        self
    }

    /// Adds the keys that a handler or a plugin has set. They do not replace the framework's.
    pub(crate) fn with_meta(mut self, meta: &Meta) -> Self {
        for (key, value) in meta.iter() {
            self.meta.set_if_absent(key, value.clone());
        }
        self
    }

    pub(crate) fn failure(error: &Error) -> String {
        // Not by way of a `Value`, which would round a long number in `details`.
        let report = Json::new(error).unwrap_or_else(|_| Json::null());
        let meta = error.headers().map(|headers| format!(r#","meta":{{"headers":{headers}}}"#));
        format!(r#"{{"ok":false,"error":{report}{}}}"#, meta.unwrap_or_default())
    }
}

impl fmt::Display for Envelope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"ok":true,"source":{}"#, Value::from(self.source))?;
        if let Some(identity) = self.identity {
            write!(f, r#","identity":{}"#, json!(identity))?;
        }
        if self.is_dry_run {
            f.write_str(r#","dry_run":true"#)?;
        }
        write!(f, r#","data":{}"#, self.data)?;
        if !self.meta.is_empty() {
            write!(f, r#","meta":{}"#, self.meta.to_json())?;
        }
        f.write_str("}")
    }
}
