//! What servers take although their documents, read to the letter, say otherwise. None of this
//! applies to a hand-written command, whose types are exact.

use regex_lite::Regex;
use serde_json::Value;

use crate::schema::Schema;

/// These classes are ASCII in our dialect, and cover every script in most others.
const NARROW_CLASSES: &[&str] =
    &[r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", r"\b", r"\B", "[:", "(?i"];
/// These are word boundaries in our dialect, and plain brackets in most others.
const FALSE_FRIENDS: &[&str] = &[r"\<", r"\>"];

/// Whether `value` is a number in the other of its two spellings, with quotes or without.
pub(super) fn is_respelled_number(value: &Value, schema: &Schema) -> bool {
    match value {
        Value::Number(_) => schema.is_quoted_number(),
        Value::String(text) => schema.is_wide_integer() && text.parse::<i128>().is_ok(),
        _ => false,
    }
}

/// Whether `named`, a named type, may take `value` as a number. Plain text seldom has a name unless
/// the server has a parser for it, as for a quantity, which is `"500m"` or `1`.
pub(super) fn may_be_parsed(value: &Value, named: &Schema) -> bool {
    value.is_number() && named.is_plain_text()
}

/// Whether `text`, which does not match `pattern` here, might match it on the server.
pub(super) fn may_match_elsewhere(text: &str, pattern: &str) -> bool {
    let has_any = |parts: &[&str]| parts.iter().any(|part| pattern.contains(part));
    if has_any(FALSE_FRIENDS) || (!text.is_ascii() && has_any(NARROW_CLASSES)) {
        return true;
    }
    // A literal of JavaScript, PHP or Ruby, such as `/^[a-z]+$/i`.
    let Some((inner, flags)) = pattern.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'))
    else {
        return false;
    };
    if !flags.chars().all(|flag| "imsxgu".contains(flag)) {
        return false;
    }
    let flags = flags.replace(['g', 'u'], "");
    Regex::new(&format!("(?{flags}:{inner})")).map_or(true, |regex| regex.is_match(text))
}
