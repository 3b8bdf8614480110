//! A response on its way to `--output-file` as it came, unless a plugin changes its data.

use agent_cli_codegen::media::MediaType;

use super::{Download, Outcome, Payload};
use crate::base::{Error, Json, Result};
use crate::call::Context;

type Change = Box<dyn Fn(Json) -> Result<Json> + Send>;

pub(crate) struct RawBody {
    body: Download,
    /// Where the data is in it.
    pointer: String,
    changes: Vec<Change>,
}

impl RawBody {
    pub(crate) fn new(body: Download, pointer: &str) -> Self {
        Self { body, pointer: pointer.to_owned(), changes: Vec::new() }
    }

    pub(super) fn then(mut self, change: Change) -> Self {
        self.changes.push(change);
        self
    }

    /// The body, or else the changed data, since a field that a plugin drops from the output must
    /// not turn up in the file.
    pub(crate) async fn settle(self, cx: &Context) -> Result<Payload> {
        let Self { body, pointer, changes } = self;
        let content_type = body.content_type.clone();
        let label = content_type.as_deref().unwrap_or_default();
        let is_data = cx.command().route.is_some() || MediaType::new(label).is_any_json();
        // A wrong label must not let a secret field through.
        let may_hide_secret =
            (label.is_empty() || label.starts_with("text/")) && cx.mask().is_some();
        if changes.is_empty() || !(is_data || may_hide_secret) || body.content.len == Some(0) {
            return Ok(Payload::File(body));
        }
        let bytes = body.bytes(cx).await?;
        if !is_data && !names_secret(cx, &bytes) {
            let file = Download { content: bytes.into(), content_type, location: None };
            return Ok(Payload::File(file));
        }
        let data = Json::parse(bytes)?.at(&pointer);
        let outcome = Outcome::from(data.ok_or_else(|| Error::nothing_at(&pointer))?);
        Ok(changes.into_iter().try_fold(outcome, Outcome::map)?.payload)
    }
}

fn names_secret(cx: &Context, body: &[u8]) -> bool {
    cx.mask().is_some_and(|mask| mask.is_named_in(&String::from_utf8_lossy(body)))
}
