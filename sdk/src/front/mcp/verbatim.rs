//! Gets a tool's arguments past rmcp as the text that the client sent.
//!
//! rmcp reads them into a `Value`, which rounds long numbers and keeps the last of two equal keys.
//! It also refuses `"arguments": null`, which Go clients such as clictl send for none. So each
//! message is rewritten first, to hold that text as a string.

use bytes::Bytes;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::call::Args;

const KEY: &str = "__verbatim";

#[derive(Deserialize)]
struct Message<'a> {
    method: String,
    #[serde(borrow)]
    params: Params<'a>,
}

#[derive(Deserialize)]
struct Params<'a> {
    #[serde(borrow)]
    arguments: &'a RawValue,
}

/// Any message but a tool's call stays as it is.
pub(super) fn wrap(message: Bytes) -> Bytes {
    let Ok(Message { method, params }) = serde_json::from_slice(&message) else { return message };
    let text = params.arguments.get();
    if method != "tools/call" || !(text == "null" || text.starts_with('{')) {
        return message;
    }
    let start = text.as_ptr().addr() - message.as_ptr().addr();
    let wrapped = json!({KEY: if text == "null" { "{}" } else { text }}).to_string();
    [&message[..start], wrapped.as_bytes(), &message[start + text.len()..]].concat().into()
}

/// The text of the arguments that rmcp has handed on.
pub(super) fn unwrap(arguments: Option<Args>) -> String {
    let mut arguments = arguments.unwrap_or_default();
    match arguments.remove(KEY) {
        Some(Value::String(text)) => text,
        _ => Value::from(arguments).to_string(),
    }
}
