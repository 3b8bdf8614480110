//! The names and exclusions that a document states for Fern, Speakeasy and CLI generators.

use std::collections::HashMap;

use regex_lite::{Regex, RegexBuilder};
use serde_json::Value;

use super::Source;
use super::document::Document;
use super::names::phrase_words;
use crate::import::naming::Hidden;
use crate::import::{entries, list, text};
use crate::manifest::{Command, Location};
use crate::text::shorten;

// In each list the first key wins, so a name for a CLI beats one for an SDK.
const GROUP: &[&str] = &["x-cli-group", "x-fern-sdk-group-name", "x-speakeasy-group"];
const METHOD: &[&str] = &["x-cli-name", "x-fern-sdk-method-name", "x-speakeasy-name-override"];
const ARGUMENT: &[&str] =
    &["x-cli-name", "x-fern-parameter-name", "x-fern-property-name", "x-speakeasy-name-override"];
const IGNORE: &[&str] = &["x-cli-ignore", "x-internal", "x-fern-ignore", "x-speakeasy-ignore"];
const MAX_LEVELS: usize = 8;
const MAX_PATTERNS: usize = 64;
const MAX_PATTERN_BYTES: usize = 4096;

/// The words of each level of its group. Fern nests with a list, and Speakeasy with dots.
pub(super) fn group(operation: &Value) -> Option<Vec<Vec<String>>> {
    GROUP.iter().find_map(|key| {
        let listed = list(operation, key).iter().filter_map(Value::as_str);
        let levels = listed.chain(text(operation, key).split('.')).map(phrase_words);
        let levels: Vec<_> = levels.filter(|words| !words.is_empty()).take(MAX_LEVELS).collect();
        (!levels.is_empty()).then_some(levels)
    })
}

/// The names that Speakeasy's list at the root of a document gives by patterns of operation IDs.
pub(super) struct MethodNames(Vec<(Regex, Vec<String>)>);

impl MethodNames {
    pub(super) fn new(root: &Value) -> Self {
        let rule = |rule: &Value| {
            let pattern = rule["operationId"].as_str()?;
            let regex = RegexBuilder::new(pattern).size_limit(MAX_PATTERN_BYTES).build().ok()?;
            Some((regex, name(rule, &["methodNameOverride"])?))
        };
        let rules = list(root, "x-speakeasy-name-override").iter().take(MAX_PATTERNS);
        Self(rules.filter_map(rule).collect())
    }

    /// The words of an operation's own name, if the document states it.
    pub(super) fn of(&self, operation: &Value) -> Option<Vec<String>> {
        name(operation, METHOD).or_else(|| {
            let id = shorten(operation["operationId"].as_str()?, 200);
            self.0.iter().find(|(regex, _)| regex.is_match(&id)).map(|(_, words)| words.clone())
        })
    }
}

/// Gives `command`'s arguments their stated flags, and returns what the document would hide.
pub(super) fn apply(document: &Document, source: &Source<'_>, command: &mut Command) -> Hidden {
    let follow = |value| document.follow(value).unwrap_or(value);
    let operation = follow(source.operation);
    let mut declared = HashMap::new();
    let mut bodies: Vec<_> = entries(&follow(&operation["requestBody"])["content"])
        .map(|(_, media)| follow(&media["schema"]))
        .collect();
    for param in list(source.item, "parameters").iter().chain(list(operation, "parameters")) {
        let param = follow(param);
        match text(param, "in") {
            "body" => bodies.push(follow(&param["schema"])),
            "formData" => drop(declared.insert(("body", text(param, "name")), param)),
            place => drop(declared.insert((place, text(param, "name")), param)),
        }
    }
    let parts = bodies.first().map_or(&[][..], |body| list(body, "allOf"));
    let objects: Vec<_> =
        bodies.into_iter().take(1).chain(parts.iter().take(MAX_LEVELS).map(follow)).collect();

    let mut hidden =
        Hidden { operation: mark(operation).or(mark(source.item)), params: Vec::new() };
    for param in &mut command.params {
        let place = match param.location {
            Some(Location::Path) => "path",
            Some(Location::Query) => "query",
            Some(Location::Header) => "header",
            Some(Location::Cookie) => "cookie",
            Some(Location::Body) => "body",
            _ => continue,
        };
        let wire = param.wire_name();
        let property = || objects.iter().find_map(|it| it["properties"].get(wire));
        let declaration = declared.get(&(place, wire)).copied();
        let Some(json) = declaration.or_else(|| property().filter(|_| place == "body")) else {
            continue;
        };
        hidden.params.extend(mark(json).map(|mark| (param.name.clone(), mark)));
        if let Some(words) = name(json, ARGUMENT) {
            param.flag = words.join("-");
        }
    }
    hidden
}

fn name(json: &Value, keys: &[&str]) -> Option<Vec<String>> {
    keys.iter().map(|key| phrase_words(text(json, key))).find(|words| !words.is_empty())
}

/// The extension by which `json` asks to be left out.
fn mark(json: &Value) -> Option<&'static str> {
    IGNORE.iter().copied().find(|key| json[key] == true)
}
