//! What an import could not express or had to guess, and the settings that would correct it.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;
use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut};

use super::endpoint;
use super::settings::{Selection, literal};
use crate::manifest::Command;
use crate::text::is_bidi_control;

/// A longer list of patterns has one to a line.
const LONGEST_LINE: usize = 80;

/// Stands in suggested settings for a value that the document does not give. An import refuses it.
pub(super) const PLACEHOLDER: &str = "?";

/// A loss or a doubt, with every operation that it is true of.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// What was found, and what was done about it.
    pub message: String,
    /// The operations, as `METHOD /path`, or by ID or name where several share that. None if it is
    /// about the whole document.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<String>,
    /// Lines for the end of `agent-cli.toml` that would settle it, if any can.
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

/// The operation that a finding is about, which has no name yet.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Subject {
    /// Its endpoint, or anything else that a pattern can call it.
    key: String,
    // These tell apart the operations on one endpoint.
    operation: Option<String>,
    summary: String,
}

impl Subject {
    pub(super) fn key(&self) -> &str {
        &self.key
    }

    pub(super) fn operation(&self) -> Option<&str> {
        self.operation.as_deref()
    }
}

impl From<&Command> for Subject {
    fn from(command: &Command) -> Self {
        let Command { operation, summary, .. } = command;
        Self { key: endpoint(command), operation: operation.clone(), summary: summary.clone() }
    }
}

impl From<String> for Subject {
    fn from(key: String) -> Self {
        Self { key, operation: None, summary: String::new() }
    }
}

/// The findings of one import, in the order in which each was first made.
#[derive(Default)]
pub(super) struct Findings {
    found: Vec<(Finding, Vec<Subject>)>,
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

    /// Records something about one operation, given as its command or its endpoint.
    pub(super) fn add_for(&mut self, operation: impl Into<Subject>, finding: Finding) {
        self.operations_of(finding).push(operation.into());
    }

    /// Records something about each of `endpoints`, if there are any.
    pub(super) fn add_for_all(&mut self, endpoints: &[String], finding: Finding) {
        if !endpoints.is_empty() {
            self.operations_of(finding).extend(endpoints.iter().cloned().map(Subject::from));
        }
    }

    /// Drops what was found about operations that are left out.
    pub(super) fn forget(&mut self, operations: &HashSet<Subject>) {
        for (finding, mut subjects) in std::mem::take(self).found {
            let is_about_document = subjects.is_empty();
            subjects.retain(|subject| !operations.contains(subject));
            if is_about_document || !subjects.is_empty() {
                *self.operations_of(finding) = subjects;
            }
        }
    }

    fn operations_of(&mut self, finding: Finding) -> &mut Vec<Subject> {
        let position = *self.positions.entry(finding).or_insert_with_key(|finding| {
            self.found.push((finding.clone(), Vec::new()));
            self.found.len() - 1
        });
        &mut self.found[position].1
    }

    /// Leaves out what the settings have answered, and the operations that they leave out.
    pub(super) fn into_warnings(self, selection: &Selection<'_>) -> Vec<Warning> {
        let warning = |(Finding { message, fix }, subjects): (Finding, Vec<Subject>)| {
            let keys = fix.keys();
            if matches!(fix, Fix::Settings(_)) && selection.answers(&keys) {
                return None;
            }
            let is_answered = |position| match &fix {
                Fix::Command(_) => selection.answers_for_command(position, &keys),
                Fix::Param { name, .. } => selection.answers_for_param(position, name, &keys),
                Fix::None | Fix::Settings(_) => false,
            };
            let mut operations = Vec::new();
            for subject in &subjects {
                let mut positions = selection.positions_of(subject);
                if positions.is_empty() {
                    operations.push(subject.key.clone());
                }
                positions.retain(|&it| selection.is_imported(it) && !is_answered(it));
                operations.extend(positions.into_iter().map(|it| selection.label(it).to_owned()));
            }
            if operations.is_empty() && !subjects.is_empty() {
                return None;
            }
            let mut seen = HashSet::new();
            operations.retain(|it| seen.insert(it.clone()));
            Some(Warning { message, settings: fix.lines(&operations), operations })
        };
        self.found.into_iter().filter_map(warning).collect()
    }
}

impl Fix {
    /// What it sets, as an object.
    fn keys(&self) -> Value {
        let (Self::Settings(keys) | Self::Command(keys) | Self::Param { keys, .. }) = self else {
            return Value::Null;
        };
        toml_edit::de::from_str(keys).unwrap_or_default()
    }

    /// Tables that are right at the end of any settings file.
    fn lines(&self, operations: &[String]) -> String {
        let patterns = || toml_list(&operations.iter().map(|it| literal(it)).collect::<Vec<_>>());
        match self {
            Self::None => String::new(),
            Self::Settings(lines) => as_tables(lines),
            Self::Command(keys) => format!("[[commands]]\nmatch = {}\n{keys}", patterns()),
            Self::Param { name, keys } => {
                let name = toml_text(&literal(name));
                format!("[[params]]\nmatch = {name}\nof = {}\n{keys}", patterns())
            }
        }
    }
}

/// Top-level `lines` inside a `[[general]]` table, unless they are only rules.
fn as_tables(lines: &str) -> String {
    let Ok(keys) = lines.parse::<DocumentMut>() else { return lines.to_owned() };
    if keys.iter().all(|(_, item)| item.is_array_of_tables()) {
        return lines.to_owned();
    }
    let mut tables = DocumentMut::new();
    tables.set_trailing(keys.trailing().clone());
    tables["general"] = ArrayOfTables::from_iter([keys.into_table()]).into();
    tables.to_string().trim().to_owned()
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.operations.is_empty() {
            write!(f, "{}: ", self.operations.join(", "))?;
        }
        f.write_str(&self.message)
    }
}

/// A document's text as a TOML string, which has JSON's escapes. Whatever a terminal would act on
/// is escaped too, so that the string can be copied from one.
pub(super) fn toml_text(text: &str) -> String {
    let mut quoted = String::new();
    for c in Value::from(text).to_string().chars() {
        if c.is_control() || is_bidi_control(c) {
            quoted.push_str(&format!("\\u{:04X}", u32::from(c)));
        } else {
            quoted.push(c);
        }
    }
    quoted
}

pub(super) fn toml_list(texts: &[String]) -> String {
    let items: Vec<_> = texts.iter().map(|text| toml_text(text)).collect();
    let line = items.join(", ");
    if items.len() == 1 || line.len() <= LONGEST_LINE {
        return format!("[{line}]");
    }
    format!("[\n  {},\n]", items.join(",\n  "))
}
