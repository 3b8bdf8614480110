//! Shows a request or its headers, without what is or looks like a credential.

use std::sync::Mutex;

use agent_cli_codegen::secret_name::is_credential_name;
use http::{HeaderMap, HeaderValue};
use serde_json::{Map, Value};

use super::{Client, Destination, Plan, payload};
use crate::base::secrets::REDACTED;
use crate::base::text::percent_encode;
use crate::base::{Json, Result, lock};
use crate::transport::{Body, Request};

/// A body as its author would recognise it, whatever its encoding.
#[derive(Clone)]
struct Readable {
    shown: Json,
    /// The body that this stands for. A plugin may have put another in its place.
    body: Body,
}

impl Client {
    /// The request as the plugins would send it, for `data.request`. A plugin may send several.
    pub(crate) async fn preview(&self, mut plan: Plan) -> Result<Vec<Json>> {
        for bound in &mut plan.values {
            if bound.param.sensitive && !bound.value.is_null() && !bound.is_file {
                bound.value = Value::from(REDACTED).into();
            }
        }
        let mut request = self.keyed_request(&plan)?;
        let shown = payload::as_json(&plan).unwrap_or_else(Json::null);
        let readable = Readable { shown, body: request.body().clone() };
        request.extensions_mut().insert(readable);
        let shown = Mutex::default();
        self.hop(request, Destination::Preview(self, &shown)).await?;
        Ok(std::mem::take(&mut *lock(&shown)))
    }

    pub(super) fn describe(&self, request: &Request) -> Json {
        let url =
            visible_url(&request.uri().to_string()).replace(&percent_encode(REDACTED), REDACTED);
        self.secrets.redact_json(&Json::object([
            ("method", Value::from(request.method().as_str()).into()),
            ("url", Value::from(url).into()),
            ("headers", Value::from(visible_headers(request.headers())).into()),
            ("body", visible_body(request)),
        ]))
    }
}

fn visible_body(request: &Request) -> Json {
    let bytes = request.body().bytes();
    match request.extensions().get::<Readable>() {
        Some(Readable { shown, body }) if body.bytes() == bytes => shown.clone(),
        _ => match bytes.filter(|bytes| !bytes.is_empty()) {
            Some(bytes) => Json::parse(bytes)
                .unwrap_or_else(|_| Value::from(String::from_utf8_lossy(bytes)).into()),
            None => Json::null(),
        },
    }
}

/// Any text that may hold a URL, such as a `Location` or a `Link`.
pub(super) fn visible_url(text: &str) -> String {
    let hide = |part: &str| {
        let pair = part.trim_end_matches(URL_DELIMITERS);
        match pair.split_once('=') {
            Some((name, _)) if is_credential_name(name) => {
                format!("{name}={REDACTED}{}", &part[pair.len()..])
            }
            _ => part.to_owned(),
        }
    };
    // A fragment may hold a token too, as after an OAuth login.
    let (before, pairs) = text.split_at(text.find(['?', '#']).unwrap_or(text.len()));
    format!("{before}{}", pairs.split_inclusive(URL_DELIMITERS).map(hide).collect::<String>())
}

/// What ends a pair of a query, also where the URL stands in angle brackets.
const URL_DELIMITERS: [char; 4] = ['?', '&', '#', '>'];

/// The values of a header that repeats are joined by commas (RFC 9110, section 5.3).
pub(crate) fn visible_headers(headers: &HeaderMap) -> Map<String, Value> {
    let visible = headers.keys().map(|name| {
        let values = headers.get_all(name);
        let text =
            if values.iter().any(HeaderValue::is_sensitive) || is_credential_name(name.as_str()) {
                REDACTED.to_owned()
            } else {
                let texts =
                    values.iter().map(|it| visible_url(&String::from_utf8_lossy(it.as_bytes())));
                texts.collect::<Vec<_>>().join(", ")
            };
        (name.to_string(), text.into())
    });
    visible.collect()
}
