//! Vocabularies, and the forms in which a document's names and sentences are compared with them.

use std::collections::HashSet;
use std::sync::OnceLock;

use heck::ToSnakeCase;

/// A set of lower-case terms.
pub(super) struct Terms {
    text: &'static str,
    set: OnceLock<HashSet<&'static str>>,
}

impl Terms {
    /// The terms of `text`, which blanks keep apart.
    pub(super) const fn new(text: &'static str) -> Self {
        Self { text, set: OnceLock::new() }
    }

    pub(super) fn has(&self, term: &str) -> bool {
        self.set.get_or_init(|| self.iter().collect()).contains(term)
    }

    pub(super) fn has_any(&self, words: &[String]) -> bool {
        words.iter().any(|word| self.has(word))
    }

    /// In the order in which they were written.
    pub(super) fn iter(&self) -> impl Iterator<Item = &'static str> {
        self.text.split_ascii_whitespace()
    }
}

/// A name in lower case and without punctuation, so that `page[size]` equals `pageSize`.
pub(super) fn squashed(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// The lower-case words in the first `limit` bytes of a name or of prose.
pub(super) fn opening_words(text: &str, limit: usize) -> Vec<String> {
    let snake = text[..text.floor_char_boundary(limit)].to_snake_case();
    snake.split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
