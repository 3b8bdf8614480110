//! Jobs that need only the tokens of JSON text, and not its structure.

use std::borrow::Cow;
use std::ops::Range;

/// The places of the tokens of `text`: strings with their quotes, bare words such as numbers, and
/// single marks of punctuation.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_bare =
        |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let bytes = text.as_bytes();
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &bytes[start..];
        let len = match rest.first()? {
            b'"' => string_len(rest),
            byte if is_bare(byte) => rest.iter().take_while(|byte| is_bare(byte)).count(),
            _ => 1,
        };
        start += len;
        Some(start - len..start)
    })
}

/// `text` starts with a quote. A string that is never closed takes all of it.
fn string_len(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(offset) = text.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        at += offset;
        if text[at] == b'"' {
            return at + 1;
        }
        at += "\\n".len();
    }
    text.len()
}

fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
}

pub(super) fn numbers(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).map(|place| &text[place]).filter(|token| is_number(token))
}

/// How deep the arrays and objects in `text` nest.
pub(crate) fn depth(text: &str) -> usize {
    let mut level = 0_usize;
    let mut deepest = 0;
    for place in tokens(text) {
        match text.as_bytes()[place.start] {
            b'[' | b'{' => level += 1,
            b']' | b'}' => level = level.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(level);
    }
    deepest
}

/// The offset of the first integer that 64 bits cannot hold.
pub(super) fn oversized_integer(text: &str) -> Option<usize> {
    let is_oversized = |token: &str| {
        let digits = token.strip_prefix('-').unwrap_or(token);
        let is_long_integer = digits.len() > 18 && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_long_integer && token.parse::<i64>().is_err() && token.parse::<u64>().is_err()
    };
    tokens(text).find(|place| is_oversized(&text[place.clone()])).map(|place| place.start)
}

/// A token of compact JSON that holds text or a number.
pub(crate) enum Scalar<'a> {
    Key(Cow<'a, str>),
    String(Cow<'a, str>),
    Number(&'a str),
}

/// Compact `text` with a string in place of each token for which `replace` gives one.
pub(super) fn replace_scalars(
    text: &str,
    replace: impl Fn(Scalar<'_>) -> Option<String>,
) -> String {
    let mut replaced = String::with_capacity(text.len());
    for place in tokens(text) {
        let is_key = text[place.end..].starts_with(':');
        let token = &text[place];
        let replacement = match token.as_bytes()[0] {
            b'"' if is_key => replace(Scalar::Key(super::unquote(token))),
            b'"' => replace(Scalar::String(super::unquote(token))),
            b'-' | b'0'..=b'9' => replace(Scalar::Number(token)),
            _ => None,
        };
        match replacement {
            Some(string) => replaced += &serde_json::Value::from(string).to_string(),
            None => replaced += token,
        }
    }
    replaced
}

/// Where the last of these comma-separated values starts, found by reading backwards.
pub(super) fn last_item_start(items: &str) -> usize {
    let bytes = items.as_bytes();
    let mut depth = 0_usize;
    let mut is_in_string = false;
    for (index, byte) in bytes.iter().enumerate().rev() {
        if *byte == b'"' {
            let backslashes = bytes[..index].iter().rev().take_while(|it| **it == b'\\').count();
            is_in_string ^= backslashes.is_multiple_of(2);
        } else if !is_in_string {
            match byte {
                b']' | b'}' => depth += 1,
                b'[' | b'{' => depth = depth.saturating_sub(1),
                b',' if depth == 0 => return index + 1,
                _ => {}
            }
        }
    }
    0
}
