//! Keeps a long list among the arguments as text, since a tree of small objects takes 10 to 40 times
//! the memory.
//!
//! The text travels in [`Digits::Packed`]. Its place among the arguments is held by a string, so
//! that code which overlooks the text fails a check, and never sends an empty list.

use serde_json::Value;

use super::input::{is_input, within};
use super::{Digits, Json, each_member, parse_input, unquote};
use crate::base::Limits;

/// A shorter list costs little as a tree.
const LONG_LIST_BYTES: usize = 256 << 10;

/// Like [`parse_input`], with the digits. The long lists in an object are packed.
pub(crate) fn parse_arguments(text: &str, limits: &Limits) -> Result<(Value, Digits), String> {
    if let Some(packed) = pack(text, limits) {
        return Ok(packed);
    }
    let value = parse_input(text, limits)?;
    let digits = Digits::find(&value, text);
    Ok((value, digits))
}

/// `None` if there is no long list, or anything is wrong. The usual way then says what and where.
fn pack(text: &str, limits: &Limits) -> Option<(Value, Digits)> {
    let is_large_object = text.len() >= LONG_LIST_BYTES && text.trim_start().starts_with('{');
    if !is_large_object || within(text, limits).is_err() {
        return None;
    }
    let mut rest = Vec::new();
    let mut lists = Vec::new();
    let members = each_member(text.trim_start_matches([' ', '\t', '\r', '\n']), |key, value| {
        let key = key.unwrap_or_default();
        if value.starts_with('[') && value.len() >= LONG_LIST_BYTES {
            lists.push((unquote(key), value));
            rest.push(format!(r#"{key}:"(a long list)""#));
        } else {
            rest.push(format!("{key}:{value}"));
        }
    });
    if members.is_err() || lists.is_empty() {
        return None;
    }
    let rest = format!("{{{}}}", rest.join(","));
    let value = parse_input(&rest, limits).ok()?;
    let mut digits = Digits::find(&value, &rest);
    for (name, list) in lists {
        let list = Json::parse(list).ok()?;
        let mut is_sound = true;
        list.each_item(|item| is_sound &= is_input(item));
        digits.insert(name, is_sound.then_some(Digits::Packed(list))?);
    }
    Some((value, digits))
}

/// The value of a packed list, or of one of its items.
pub(crate) fn unpack(text: &str) -> (Value, Digits) {
    // Packing has read it once.
    let value = text.parse().unwrap_or_default();
    let digits = Digits::find(&value, text);
    (value, digits)
}
