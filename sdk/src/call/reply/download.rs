//! Bytes on their way to `--output-file`.

use super::{Outcome, Output, Payload, Seal};
use crate::base::Result;
use crate::call::Context;
use crate::client::{Plan, Target, content_type};
use crate::manifest::Returns;
use crate::transport::Content;

/// A file as a result. A command that returns one needs `--output-file`, and its `data` is
/// `{path, bytes, content_type}`.
///
/// ```
/// # use agent_cli_sdk::prelude::*;
/// # async fn pdf(cx: &Context, id: &str) -> Result<Download> {
/// cx.get("/invoices/{id}/pdf").param("id", id).download().await
/// # }
/// ```
#[derive(Debug)]
#[must_use]
pub struct Download {
    pub(crate) content: Content,
    pub(crate) content_type: Option<String>,
    /// Where the response points, if it is a 201 or a 202.
    pub(super) location: Option<String>,
}

impl Download {
    /// A file that the handler made itself.
    pub fn new(content_type: impl Into<String>, content: impl Into<Content>) -> Self {
        Self { content: content.into(), content_type: Some(content_type.into()), location: None }
    }

    /// Reads it into memory, up to the CLI's limit on a response.
    pub async fn bytes(self, cx: &Context) -> Result<Vec<u8>> {
        self.content.bytes(cx).await
    }

    pub(crate) async fn open(cx: &Context, plan: &Plan, accept: &str) -> Result<Self> {
        let target = Target {
            path: cx.options().output_file.clone().unwrap_or_default(),
            is_download: cx.command().returns == Returns::File,
        };
        let (head, content) = cx.client().open_file(plan, accept, &target).await?.into_parts();
        let content_type = content_type(&head.headers).map(str::to_owned);
        Ok(Self { content, content_type, location: cx.client().location(&head) })
    }
}

impl Content {
    /// Reads all of it, up to the CLI's limit on a response.
    pub async fn bytes(self, cx: &Context) -> Result<Vec<u8>> {
        self.read_all(cx.limits()).await
    }
}

impl Output for Download {
    type Data = serde_json::Value;
    const RETURNS: Returns = Returns::File;

    fn into_outcome(self, _: Seal) -> Result<Outcome> {
        Ok(Payload::File(self).into())
    }
}
