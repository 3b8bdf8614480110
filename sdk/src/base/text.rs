//! Text on its way in from a file, or out to a terminal or a URL.

use std::borrow::Cow;

use agent_cli_codegen::text::is_bidi_control;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A user's file as text: UTF-8, or UTF-16 with a byte order mark.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => {
            Err(format!("it is not valid {}; save it as UTF-8", encoding.name()))
        }
    }
}

/// `text` with every character that could steer a terminal spelled out. Lines and tabs stay.
pub(crate) fn harmless(text: &str) -> Cow<'_, str> {
    let steers = |c: char| (c.is_control() && c != '\n' && c != '\t') || is_bidi_control(c);
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.replace("\r\n", "\n").chars().map(spell).collect()
}

/// `text` as one value in a URL.
pub(crate) fn percent_encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// Whether `name` is `pattern`, where each `*` stands for any text.
pub(crate) fn matches_wildcards(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    middle.split('*').fold(inner, |left, piece| Some(left?.split_once(piece)?.1)).is_some()
}

/// The name among `names` that `typo` most likely stands for.
pub(crate) fn nearest<T: AsRef<str>>(typo: &str, names: impl IntoIterator<Item = T>) -> Option<T> {
    let typo: String = typo.chars().take(64).flat_map(char::to_lowercase).collect();
    let scored =
        names.into_iter().map(|name| (strsim::jaro(&typo, &name.as_ref().to_lowercase()), name));
    // Jaro's measure misses two swapped letters among three.
    let is_swap = |name: &T| typo.len() == 3 && strsim::osa_distance(&typo, name.as_ref()) == 1;
    scored
        .filter(|(score, name)| *score > 0.75 || is_swap(name))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}
