//! Shows a request in place of sending it.

use serde_json::{Map, Value, json};

use super::plan::Bound;
use super::{Plan, payload, percent_encode};
use crate::base::Result;
use crate::call::Context;
use crate::call::context::REDACTED;
use crate::call::plugin::Next;
use crate::transport::{Content, Request, Response};
use http::HeaderMap;

/// A body as its author would recognise it, whatever its encoding.
#[derive(Clone)]
struct Readable(Value);

impl Plan {
    /// Takes the request through the plugins, so that the preview has their headers too.
    pub(crate) async fn preview(mut self, cx: &Context) -> Result<()> {
        for Bound { param, value, is_file } in &mut self.values {
            if param.sensitive && !value.is_null() && !*is_file {
                *value = REDACTED.into();
            }
        }
        let mut request = self.keyed_request(cx)?;
        request.extensions_mut().insert(Readable(payload::as_value(&self).unwrap_or_default()));
        Next::new(cx, true).run(request).await.map(drop)
    }
}

/// Records `request` for `data.request`, and answers it with nothing.
pub(crate) fn show(cx: &Context, request: &Request) -> Response {
    let mut shown = json!({
        "method": request.method().as_str(),
        "url": request.uri().to_string().replace(&percent_encode(REDACTED), REDACTED),
        "headers": visible_headers(request.headers()),
        "body": request.extensions().get().map(|Readable(body)| body),
    });
    cx.redact_value(&mut shown);
    cx.state().previews.push(shown);
    Response::new(Content::from(""))
}

pub(super) fn visible_headers(headers: &HeaderMap) -> Map<String, Value> {
    const ALWAYS_SECRET: &[&str] =
        &["authorization", "proxy-authorization", "cookie", "set-cookie"];
    let visible = headers.iter().map(|(name, value)| {
        let is_secret = value.is_sensitive() || ALWAYS_SECRET.contains(&name.as_str());
        let text =
            if is_secret { REDACTED.into() } else { String::from_utf8_lossy(value.as_bytes()) };
        (name.to_string(), text.into())
    });
    visible.collect()
}
