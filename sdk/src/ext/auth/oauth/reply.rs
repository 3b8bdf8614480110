//! Reads an OAuth server's reply, in the forms in which real servers depart from RFC 6749.

use serde_json::{Map, Value};
use url::form_urlencoded;

/// The reply as the RFC would have it, or `null` if it is neither JSON nor a form.
pub(super) fn parse(bytes: &[u8]) -> Value {
    let Some(mut fields) = serde_json::from_slice(bytes).ok().or_else(|| parse_form(bytes)) else {
        return Value::Null;
    };
    fields.retain(|_, value| !value.is_null() && value != "");
    for key in ["expires_in", "interval"] {
        if let Some(seconds) = fields.shift_remove(key).as_ref().and_then(whole_seconds) {
            fields.insert(key.to_owned(), seconds.into());
        }
    }
    if let Some(Value::Array(scopes)) = fields.get("scope") {
        let scopes: Vec<_> = scopes.iter().filter_map(Value::as_str).collect();
        fields.insert("scope".to_owned(), scopes.join(" ").into());
    }
    fields.entry("token_type").or_insert("bearer".into());
    fields.into()
}

/// Any text parses as a form, so it counts only with a field of the protocol.
fn parse_form(bytes: &[u8]) -> Option<Map<String, Value>> {
    let pairs = form_urlencoded::parse(bytes.trim_ascii()).into_owned();
    let fields: Map<_, _> = pairs.map(|(name, value)| (name, value.into())).collect();
    let is_reply =
        ["access_token", "device_code", "error"].iter().any(|it| fields.contains_key(*it));
    is_reply.then_some(fields)
}

/// From a number or its text, rounded down. A negative one says nothing.
fn whole_seconds(value: &Value) -> Option<u64> {
    let seconds = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
    (seconds >= 0.0).then_some(seconds as u64)
}
