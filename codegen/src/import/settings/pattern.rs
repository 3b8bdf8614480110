//! Patterns, in which `*` stands for anything and `\*` for a star.

use std::collections::HashMap;

use serde::Deserialize;

use crate::import::endpoint;
use crate::import::words::words;
use crate::manifest::{Command, Param};
use crate::text::kebab;

/// One text, or a list of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected text in quotes, or a list of such texts")]
pub(in crate::import) enum Texts {
    One(String),
    Several(Vec<String>),
}

impl Texts {
    pub(in crate::import) fn as_slice(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Several(texts) => texts,
        }
    }
}

/// The literal pieces of a pattern, between its wildcards.
struct Pattern(Vec<String>);

impl Pattern {
    fn new(text: &str) -> Self {
        let mut pieces: Vec<String> = Vec::new();
        for piece in text.split('*') {
            match pieces.last_mut().filter(|last| last.ends_with('\\')) {
                Some(last) => {
                    last.pop();
                    last.push('*');
                    last.push_str(piece);
                }
                None => pieces.push(piece.to_owned()),
            }
        }
        Self(pieces)
    }

    fn matches(&self, text: &str) -> bool {
        self.captures(text).is_some()
    }

    fn captures<'t>(&self, text: &'t str) -> Option<Vec<&'t str>> {
        let [first, middle @ .., last] = self.0.as_slice() else {
            return (self.0 == [text]).then(Vec::new);
        };
        let mut rest = text.strip_prefix(first)?.strip_suffix(last)?;
        let mut captured = Vec::new();
        for piece in middle {
            let (before, after) = rest.split_once(piece)?;
            captured.push(before);
            rest = after;
        }
        captured.push(rest);
        Some(captured)
    }
}

/// The pattern that matches `text` and nothing else.
pub(in crate::import) fn literal(text: &str) -> String {
    text.replace('*', "\\*")
}

pub(in crate::import) fn matches(pattern: &str, text: &str) -> bool {
    Pattern::new(pattern).matches(text)
}

/// What each `*` of `pattern` stands for in `text`, if it matches.
pub(in crate::import) fn captures<'t>(pattern: &str, text: &'t str) -> Option<Vec<&'t str>> {
    Pattern::new(pattern).captures(text)
}

pub(in crate::import) fn selects(pattern: &str, command: &Command) -> bool {
    let pattern = Pattern::new(pattern);
    command_keys(command).iter().any(|key| pattern.matches(key))
}

/// What a pattern may call a command, from the most lasting to the least.
pub(super) fn command_keys(command: &Command) -> Vec<String> {
    let keys = [Some(endpoint(command)), command.operation.clone(), Some(command.name.clone())];
    keys.into_iter().flatten().collect()
}

/// What a pattern may call a parameter.
pub(super) fn param_keys(param: &Param) -> [String; 4] {
    [
        param.name.clone(),
        param.wire_name().to_owned(),
        kebab(&param.name),
        words(&param.name).join("-"),
    ]
}

/// The positions of items by their keys, so that a pattern without a wildcard costs one lookup.
#[derive(Default)]
pub(super) struct Index(HashMap<String, Vec<usize>>);

impl Index {
    pub(super) fn new<K: IntoIterator<Item = String>>(items: impl Iterator<Item = K>) -> Self {
        let mut index = Self::default();
        for (position, keys) in items.enumerate() {
            for key in keys {
                let positions = index.0.entry(key).or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
        }
        index
    }

    /// The items that have exactly this key.
    pub(super) fn get(&self, key: &str) -> &[usize] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    /// The items that `pattern` matches, in no order, and once for each key that it matches.
    pub(super) fn find(&self, pattern: &str) -> Vec<usize> {
        let pattern = Pattern::new(pattern);
        if let [key] = pattern.0.as_slice() {
            return self.get(key).to_vec();
        }
        let found = self.0.iter().filter(|(key, _)| pattern.matches(key));
        found.flat_map(|(_, positions)| positions).copied().collect()
    }
}
