//! Small conversions of text that the runtime and the renderers share.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use heck::ToKebabCase;
use serde_json::Value;
use sha2::{Digest, Sha256};

pub use crate::path_template::{Piece, has_paired_braces, pieces, placeholders};

/// A string as it is, and any other value as JSON.
pub fn plain(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => Cow::Borrowed(text),
        other => Cow::Owned(other.to_string()),
    }
}

/// `text` between as many backticks as Markdown needs to show it.
pub(crate) fn code_span(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// `text` with each run of white space or control characters as one space.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters of `text`, ending in `…` if some were cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().take(limit.saturating_sub(1)).chain(['…']).collect())
}

/// Splits documentation into its first paragraph, on one line, and the rest.
pub fn split_summary(docs: &str) -> (String, String) {
    let docs = docs.trim().replace("\r\n", "\n");
    let (summary, rest) = docs.split_once("\n\n").unwrap_or((&docs, ""));
    (one_line(summary), rest.trim().to_owned())
}

/// Those of `paragraphs` that are not empty, with a blank line between them.
pub fn join_paragraphs<'a>(paragraphs: impl IntoIterator<Item = &'a str>) -> String {
    paragraphs.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Whether `c` changes the direction of the text around it, and so can disguise that text.
pub fn is_bidi_control(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Up to three numbers from the start of a version such as `1.2.3-beta`.
pub fn version_numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-', '+']).take(3).map_while(|part| part.parse().ok()).collect()
}

/// The start of a version that all compatible releases share, by Cargo's rule: up to and with the
/// first number that is not zero.
pub fn release_series(numbers: &[u64]) -> &[u64] {
    numbers.split_inclusive(|number| *number != 0).next().unwrap_or_default()
}

/// The SHA-256 of `bytes`, in lower-case hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `key` as one step of a JSON pointer (RFC 6901).
///
/// ```
/// use agent_cli_codegen::text::{escape_step, unescape_step};
///
/// assert_eq!(escape_step("a/~1"), "a~1~01");
/// assert_eq!(unescape_step("a~1~01"), "a/~1");
/// ```
pub fn escape_step(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// The inverse of [`escape_step`].
pub fn unescape_step(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}

/// Any name as lower-case ASCII words joined by hyphens. Comparisons are spelled out, so that
/// `Date<` and `Date>` stay apart.
///
/// ```
/// use agent_cli_codegen::text::kebab;
///
/// assert_eq!(kebab("totalCents"), "total-cents");
/// assert_eq!(kebab("$filter"), "filter");
/// assert_eq!(kebab("Date<"), "date-lt");
/// ```
pub fn kebab(name: &str) -> String {
    let spelled = [("<=", "-lte-"), (">=", "-gte-"), ("<", "-lt-"), (">", "-gt-"), ("+", "-plus-")]
        .iter()
        .filter(|(sign, _)| name.contains(sign))
        .fold(name.to_owned(), |name, (sign, word)| name.replace(sign, word));
    let words = spelled.replace(|c: char| !c.is_ascii_alphanumeric(), "-").to_kebab_case();
    if words.is_empty() { "value".to_owned() } else { words }
}

/// Hands out names that differ from each other.
#[derive(Debug, Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last number tried after each stem, so that equal names do not each count from 2.
    numbers: HashMap<String, usize>,
}

impl Names {
    /// Starts with `taken` already in use.
    pub fn reserving<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: taken.into_iter().map(str::to_owned).collect(), ..Self::default() }
    }

    /// `wanted` if it is free, or else `wanted`, `separator` and the lowest free number.
    ///
    /// ```
    /// let mut names = agent_cli_codegen::text::Names::reserving(["get-3"]);
    /// assert_eq!(["get"; 3].map(|wanted| names.claim(wanted, "-")), ["get", "get-2", "get-4"]);
    /// ```
    pub fn claim(&mut self, wanted: &str, separator: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(format!("{wanted}{separator}")).or_insert(1);
            *number += 1;
            name = format!("{wanted}{separator}{number}");
        }
        name
    }
}

/// A path template with `replacement` in place of each placeholder.
///
/// ```
/// use agent_cli_codegen::text::replace_placeholders;
///
/// assert_eq!(replace_placeholders("/users/{user}/keys/{id}.json", "*"), "/users/*/keys/*.json");
/// ```
pub fn replace_placeholders(template: &str, replacement: &str) -> String {
    let replace = |piece| match piece {
        Piece::Literal(text) => text,
        Piece::Placeholder(_) => replacement,
    };
    pieces(template).map(replace).collect()
}

/// The singular of a lower-case English noun. Any other word stays as it is.
///
/// ```
/// use agent_cli_codegen::text::singular;
///
/// assert_eq!(["policies", "boxes", "keys"].map(singular), ["policy", "box", "key"]);
/// assert_eq!(["status", "alias", "dns"].map(singular), ["status", "alias", "dns"]);
/// ```
pub fn singular(word: &str) -> String {
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    if let Some(root) = word.strip_suffix("ies").filter(|root| root.len() > 1) {
        return format!("{root}y");
    }
    let suffix = if ends_with_any(&["sses", "xes", "ches", "shes", "tuses", "iases"]) {
        "es"
    } else if ends_with_any(&["ss", "us", "is", "ias"]) || word.len() < 4 {
        ""
    } else {
        "s"
    };
    word.strip_suffix(suffix).unwrap_or(word).to_owned()
}
