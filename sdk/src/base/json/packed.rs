//! Keeps a long list among the arguments as text, since a tree of small objects takes 10 to 40 times
//! the memory.
//!
//! The text travels in [`Digits::Packed`]. Its place among the arguments is held by a string, so
//! that code which overlooks the text fails a check, and never sends an empty list.

use serde_json::Value;

use super::input::{is_input, within};
use super::{Digits, Json, each_member, parse_input, unquote};
use crate::base::secrets::REDACTED;
use crate::base::{Limits, cut_marks};

/// A shorter list costs little as a tree.
const LONG_LIST_BYTES: usize = 256 << 10;
const STAND_IN: &str = "(a long list)";

/// Like [`parse_input`], with the digits. The long lists in an object are packed.
pub(crate) fn parse_arguments(text: &str, limits: &Limits) -> Result<(Value, Digits), String> {
    pack(text, limits).map_or_else(|| parse_with_digits(text, limits), Ok)
}

/// The same for the value of one argument, which is packed if it is a long list.
pub(crate) fn parse_argument(text: &str, limits: &Limits) -> Result<(Value, Digits), String> {
    if is_long_list(text.trim_start())
        && within(text, limits).is_ok()
        && let Some(list) = pack_list(text)
    {
        return Ok((STAND_IN.into(), list));
    }
    parse_with_digits(text, limits)
}

/// Like [`parse_input`], with the digits. Nothing is packed.
pub(crate) fn parse_with_digits(text: &str, limits: &Limits) -> Result<(Value, Digits), String> {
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
        if is_long_list(value) {
            lists.push((unquote(key), value));
            rest.push(format!(r#"{key}:"{STAND_IN}""#));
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
        digits.insert(name, pack_list(list)?);
    }
    Some((value, digits))
}

fn is_long_list(text: &str) -> bool {
    text.starts_with('[') && text.len() >= LONG_LIST_BYTES
}

/// `None` if an item is no valid input, or may hold a mask or the mark of a cut. The checks for
/// those look at the tree.
fn pack_list(text: &str) -> Option<Digits> {
    if text.contains(REDACTED) || cut_marks::may_be_in(text.as_bytes()) {
        return None;
    }
    let list = Json::parse(text).ok()?;
    let mut is_sound = true;
    list.each_item(|item| is_sound &= is_input(item));
    is_sound.then_some(Digits::Packed(list))
}

/// The value of a packed list, or of one of its items.
pub(crate) fn unpack(text: &str) -> (Value, Digits) {
    // Packing has read it once.
    let value = text.parse().unwrap_or_default();
    let digits = Digits::find(&value, text);
    (value, digits)
}
