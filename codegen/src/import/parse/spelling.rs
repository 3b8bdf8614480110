//! Gives the values of a string schema back their spelling. Without quotes, YAML reads `1.10` as the
//! number 1.1 and `TRUE` as a boolean, and only the `type` beside them shows that text was meant.

use serde_json::{Map, Value};

use crate::yaml::{Content, Node};

/// The keywords whose value, or each of whose items, has the schema's own type.
const KEYWORDS: [&str; 3] = ["enum", "const", "default"];

/// How the scalars under those keywords were written, in one mapping.
#[derive(Default)]
pub(super) struct Spellings(Vec<Spelling>);

struct Spelling {
    keyword: &'static str,
    /// Its place, if it is in a list.
    index: Option<usize>,
    text: String,
}

impl Spellings {
    /// Notes how `node`, the value of `key`, or each of its items was written.
    pub(super) fn note(&mut self, key: &str, node: &Node<'_>) {
        let Some(keyword) = KEYWORDS.into_iter().find(|keyword| *keyword == key) else { return };
        let spelling = |index, node: &Node<'_>| {
            Some(Spelling { keyword, index, text: node.text()?.to_owned() })
        };
        match &node.content {
            Content::List(items) => {
                let items = items.iter().enumerate();
                self.0.extend(items.filter_map(|(index, item)| spelling(Some(index), item)));
            }
            _ => self.0.extend(spelling(None, node)),
        }
    }

    /// If `schema` is one of strings, replaces its numbers and booleans with their text.
    pub(super) fn restore(self, schema: &mut Map<String, Value>) {
        if self.0.is_empty() || !is_of_strings(schema) {
            return;
        }
        for Spelling { keyword, index, text } in self.0 {
            let value = schema.get_mut(keyword).and_then(|value| match index {
                Some(index) => value.get_mut(index),
                None => Some(value),
            });
            if let Some(value) = value.filter(|it| it.is_number() || it.is_boolean()) {
                *value = text.into();
            }
        }
    }
}

fn is_of_strings(schema: &Map<String, Value>) -> bool {
    let Some(named) = schema.get("type") else { return false };
    let names = named.as_array().map_or(std::slice::from_ref(named), Vec::as_slice);
    names.iter().filter(|name| **name != "null" && !name.is_null()).eq([&"string"])
        && schema.get("format").is_none_or(|format| format != "int-or-string")
}
