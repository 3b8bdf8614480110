//! Shows a request in place of sending it.

use std::sync::Mutex;

use http::HeaderMap;
use serde_json::{Map, Value, json};

use super::{Bound, Client, Destination, Plan, payload};
use crate::base::secrets::REDACTED;
use crate::base::text::percent_encode;
use crate::base::{Result, lock};
use crate::transport::Request;

/// A body as its author would recognise it, whatever its encoding.
#[derive(Clone)]
struct Readable(Value);

impl Client {
    /// The request as the plugins would send it, for `data.request`. A plugin may send several.
    pub(crate) async fn preview(&self, mut plan: Plan) -> Result<Vec<Value>> {
        for Bound { param, value, is_file } in &mut plan.values {
            if param.sensitive && !value.is_null() && !*is_file {
                *value = REDACTED.into();
            }
        }
        let mut request = self.keyed_request(&plan)?;
        request.extensions_mut().insert(Readable(payload::as_value(&plan).unwrap_or_default()));
        let shown = Mutex::default();
        self.hop(request, Destination::Preview(self, &shown)).await?;
        Ok(std::mem::take(&mut *lock(&shown)))
    }

    pub(super) fn describe(&self, request: &Request) -> Value {
        let mut shown = json!({
            "method": request.method().as_str(),
            "url": request.uri().to_string().replace(&percent_encode(REDACTED), REDACTED),
            "headers": visible_headers(request.headers()),
            "body": request.extensions().get().map(|Readable(body)| body),
        });
        self.secrets.redact_value(&mut shown);
        shown
    }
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
