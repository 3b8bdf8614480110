//! `Json` accepts what serde_json accepts, and finds the same parts.

#![no_main]

use agent_cli_sdk::Json;
use agent_cli_sdk::serde_json::value::RawValue;
use agent_cli_sdk::serde_json::{self, Value};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let without_mark = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let theirs = serde_json::from_slice::<&RawValue>(without_mark);
    let ours = Json::parse(bytes);
    assert_eq!(ours.is_ok(), theirs.is_ok(), "{ours:?} {theirs:?}");
    let (Ok(ours), Ok(theirs)) = (ours, theirs) else { return };
    assert_eq!(ours.as_str(), compact(theirs.get()));
    if let Ok(value) = serde_json::from_str(theirs.get()) {
        same_parts(&ours, &value);
    }
});

fn compact(text: &str) -> String {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_kept = |c: &char| {
        is_quoted ^= *c == '"' && !is_escaped;
        is_escaped = *c == '\\' && !is_escaped;
        is_quoted || !c.is_ascii_whitespace()
    };
    text.chars().filter(is_kept).collect()
}

fn same_parts(json: &Json, value: &Value) {
    assert_eq!(json.decode::<Value>().unwrap(), *value);
    let items = value.as_array().into_iter().flatten().enumerate();
    let fields = value.as_object().into_iter().flatten();
    let parts = items
        .map(|(index, item)| (index.to_string(), item))
        .chain(fields.map(|(key, field)| (key.replace('~', "~0").replace('/', "~1"), field)));
    for (step, part) in parts {
        same_parts(&json.at(&format!("/{step}")).unwrap(), part);
    }
}
