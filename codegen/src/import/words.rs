//! Just enough English to name a command.

use crate::text::{kebab, singular};

pub(super) fn words(text: &str) -> Vec<String> {
    if !text.contains(|c: char| c.is_ascii_alphanumeric()) {
        return Vec::new();
    }
    kebab(&text.replace("'s", "")).split('-').map(str::to_owned).collect()
}

pub(super) fn is_plural(word: &str) -> bool {
    singular(word) != word
}

/// `words` without the first run that spells `subject`, in the singular or the plural.
pub(super) fn without(words: &[String], subject: &[String]) -> Vec<String> {
    let is_subject =
        |run: &[String]| run.iter().zip(subject).all(|(a, b)| singular(a) == singular(b));
    if subject.is_empty() {
        return words.to_vec();
    }
    match words.windows(subject.len()).position(is_subject) {
        Some(at) => [&words[..at], &words[at + subject.len()..]].concat(),
        None => words.to_vec(),
    }
}

/// `v1`, `v2beta1`, `2.0`, `2010-04-01`, and other path segments that name no resource, such as `api`.
pub(super) fn is_boilerplate(segment: &str) -> bool {
    let is_version =
        segment.trim_start_matches(['v', 'V']).starts_with(|c: char| c.is_ascii_digit())
            && segment != "2fa";
    is_version || ["api", "apis", "rest"].contains(&segment.to_ascii_lowercase().as_str())
}
