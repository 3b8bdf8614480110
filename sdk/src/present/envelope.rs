//! The one line of JSON that callers can rely on.

use std::fmt;

use serde_json::{Map, Value, json};

use crate::base::{Error, Json};
use crate::call::Context;

/// A success. Its data is written as it is, with no copy.
pub(crate) struct Envelope<'a> {
    cx: &'a Context,
    data: &'a Json,
    meta: Map<String, Value>,
}

impl<'a> Envelope<'a> {
    pub(crate) fn new(cx: &'a Context, data: &'a Json, extra: &Map<String, Value>) -> Self {
        let mut meta = Map::new();
        meta.extend(data.count().map(|count| ("count".to_owned(), count.into())));
        let mut state = cx.state();
        meta.extend(state.pagination.as_ref().map(|it| ("pagination".to_owned(), json!(it))));
        if !state.notices.is_empty() {
            meta.insert("notices".to_owned(), std::mem::take(&mut state.notices).into());
        }
        for (key, value) in extra {
            meta.entry(key).or_insert_with(|| value.clone());
        }
        Self { cx, data, meta }
    }

    /// One record of a stream.
    pub(crate) fn record(
        cx: &'a Context,
        data: &'a Json,
        event: Option<String>,
        extra: &Map<String, Value>,
    ) -> Self {
        let mut envelope = Self::new(cx, data, extra);
        envelope.meta.extend(event.map(|event| ("event".to_owned(), event.into())));
        envelope
    }

    pub(crate) fn failure(error: &Error) -> Value {
        json!({"ok": false, "error": error})
    }
}

impl fmt::Display for Envelope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"ok":true,"source":{}"#, Value::from(self.cx.name()))?;
        if let Some(identity) = self.cx.identity() {
            write!(f, r#","identity":{}"#, json!(identity))?;
        }
        if self.cx.is_dry_run() {
            f.write_str(r#","dry_run":true"#)?;
        }
        write!(f, r#","data":{}"#, self.data)?;
        if !self.meta.is_empty() {
            write!(f, r#","meta":{}"#, Value::from(self.meta.clone()))?;
        }
        f.write_str("}")
    }
}
