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
        let label = MediaType::new(body.content_type.as_deref().unwrap_or_default());
        let is_data = cx.command().route.is_some() || label.is_any_json();
        if changes.is_empty() || !is_data || body.content.len == Some(0) {
            return Ok(Payload::File(body));
        }
        let data = Json::parse(body.bytes(cx).await?)?.at(&pointer);
        let outcome = Outcome::from(data.ok_or_else(|| Error::nothing_at(&pointer))?);
        Ok(changes.into_iter().try_fold(outcome, Outcome::map)?.payload)
    }
}
