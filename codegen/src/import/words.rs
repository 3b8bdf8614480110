//! Just enough English to name a command.

use crate::text::kebab;

pub(super) fn words(text: &str) -> Vec<String> {
    if !text.contains(|c: char| c.is_ascii_alphanumeric()) {
        return Vec::new();
    }
    kebab(&text.replace("'s", "")).split('-').map(str::to_owned).collect()
}

pub(super) fn is_plural(word: &str) -> bool {
    singular(word) != word
}

pub(super) fn singular(word: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    match word.strip_suffix("ies") {
        Some(root) if root.len() > 1 => format!("{root}y"),
        _ if ends(&["sses", "xes", "ches", "shes", "tuses", "iases"]) => {
            word[..word.len() - 2].to_owned()
        }
        _ if ends(&["ss", "us", "is", "ias"]) || word.len() < 4 => word.to_owned(),
        _ => word.strip_suffix('s').unwrap_or(word).to_owned(),
    }
}

/// `words` without the first run that spells `subject`, in either number.
pub(super) fn without(words: &[String], subject: &[String]) -> Vec<String> {
    let is_subject =
        |run: &[String]| run.iter().zip(subject).all(|(a, b)| singular(a) == singular(b));
    match (!subject.is_empty()).then(|| words.windows(subject.len()).position(is_subject)).flatten()
    {
        Some(at) => [&words[..at], &words[at + subject.len()..]].concat(),
        None => words.to_vec(),
    }
}

/// `v1`, `v2beta1`, `2.0`, `2010-04-01`, and the other segments that say nothing.
pub(super) fn is_boilerplate(segment: &str) -> bool {
    let is_version =
        segment.trim_start_matches(['v', 'V']).starts_with(|c: char| c.is_ascii_digit())
            && segment != "2fa";
    is_version || ["api", "apis", "rest"].contains(&segment.to_ascii_lowercase().as_str())
}
