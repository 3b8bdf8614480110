//! What an import could not express or had to guess, and the settings that would correct it.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

/// A loss or a doubt, with every operation that it is true of.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// What was found, and what was done about it.
    pub message: String,
    /// The operations, as `METHOD /path`. None if it is about the whole document.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<String>,
    /// Lines for `agent-cli.toml` that would settle it, if any can.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub settings: String,
}

/// A loss or a doubt as one reader finds it. The message names no operation, so that equal
/// findings can be grouped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Finding {
    message: String,
    fix: Fix,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Fix {
    None,
    /// Lines that stand as they are.
    Settings(String),
    /// The keys of a `[[commands]]` rule.
    Command(String),
    /// The keys of a `[[params]]` rule.
    Param {
        name: String,
        keys: String,
    },
}

/// The findings of one import, in the order in which each was first made.
#[derive(Default)]
pub(super) struct Findings {
    found: Vec<(Finding, Vec<String>)>,
    positions: HashMap<Finding, usize>,
}

impl Finding {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), fix: Fix::None }
    }

    /// About how many bytes it holds.
    pub(super) fn size(&self) -> usize {
        self.message.len()
    }

    /// It is settled by `lines`, as they stand.
    pub(super) fn fix(self, lines: impl Into<String>) -> Self {
        Self { fix: Fix::Settings(lines.into()), ..self }
    }

    /// It is settled by `keys` in a rule for its operations.
    pub(super) fn fix_command(self, keys: impl Into<String>) -> Self {
        Self { fix: Fix::Command(keys.into()), ..self }
    }

    /// It is settled by `keys` in a rule for the parameter `name` of its operations.
    pub(super) fn fix_param(self, name: &str, keys: impl Into<String>) -> Self {
        Self { fix: Fix::Param { name: name.to_owned(), keys: keys.into() }, ..self }
    }
}

impl Findings {
    /// Records something about the whole document.
    pub(super) fn add(&mut self, finding: Finding) {
        self.operations_of(finding);
    }

    /// Records something about the operation at `endpoint`.
    pub(super) fn add_for(&mut self, endpoint: String, finding: Finding) {
        let operations = self.operations_of(finding);
        if operations.last() != Some(&endpoint) {
            operations.push(endpoint);
        }
    }

    fn operations_of(&mut self, finding: Finding) -> &mut Vec<String> {
        let position = *self.positions.entry(finding).or_insert_with_key(|finding| {
            self.found.push((finding.clone(), Vec::new()));
            self.found.len() - 1
        });
        &mut self.found[position].1
    }

    pub(super) fn into_warnings(self) -> Vec<Warning> {
        let warning = |(Finding { message, fix }, operations): (Finding, Vec<String>)| {
            let patterns = toml_list(&operations);
            let settings = match fix {
                Fix::None => String::new(),
                Fix::Settings(lines) => lines,
                Fix::Command(keys) => format!("[[commands]]\nmatch = {patterns}\n{keys}"),
                Fix::Param { name, keys } => {
                    format!("[[params]]\nmatch = {}\nof = {patterns}\n{keys}", toml_text(&name))
                }
            };
            Warning { message, operations, settings }
        };
        self.found.into_iter().map(warning).collect()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.operations.is_empty() {
            write!(f, "{}: ", self.operations.join(", "))?;
        }
        f.write_str(&self.message)
    }
}

/// A document's text as a TOML string. TOML has JSON's escapes, and also forbids a bare DEL.
pub(super) fn toml_text(text: &str) -> String {
    Value::from(text).to_string().replace('\u{7f}', "\\u007F")
}

pub(super) fn toml_list(texts: &[String]) -> String {
    let items: Vec<_> = texts.iter().map(|text| toml_text(text)).collect();
    format!("[{}]", items.join(", "))
}
