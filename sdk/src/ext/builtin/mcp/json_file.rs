//! Adds a server to a client's JSON file or removes it, and changes no other byte.
//!
//! An error is the rest of a sentence about the file.

use jsonc_parser::ast::{Object, ObjectProp};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, parse_to_ast};
use serde_json::{Value, json};

use super::install::{Syntax, line_end};

/// JSON with the comments and trailing commas that editors allow.
pub(super) struct JsonFile;

impl Syntax for JsonFile {
    fn find(&self, text: &str, section: &str, name: &str) -> Result<Option<Value>, String> {
        let Some(root) = parse(text)?.root else { return Ok(None) };
        let Some(servers) = servers(&root, section)? else { return Ok(None) };
        Ok(property(servers, name)?.map(|entry| entry.value.clone().into()))
    }

    fn add(&self, text: &str, section: &str, name: &str, server: &Value) -> Result<String, String> {
        let newline = line_end(text);
        let Some(root) = parse(text)?.root else {
            let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
            let whole = format!("{:#}\n", json!({section: {name: server}}));
            return Ok(format!("{text}{gap}{}", whole.replace('\n', newline)));
        };
        Ok(match servers(&root, section)? {
            Some(servers) => insert(text, &root, servers, name, server),
            None => insert(text, &root, &root, section, &json!({name: server})),
        })
    }

    fn remove(&self, text: &str, section: &str, name: &str) -> Result<String, String> {
        let Parsed { root: Some(root), tokens } = parse(text)? else { return Ok(text.to_owned()) };
        let Some(servers) = servers(&root, section)? else { return Ok(text.to_owned()) };
        let Some(entry) = property(servers, name)? else { return Ok(text.to_owned()) };
        let is_code = |it: &&TokenAndRange<'_>| {
            !matches!(it.token, Token::CommentLine(_) | Token::CommentBlock(_))
        };
        let before = || tokens.iter().rev().filter(|it| it.range.end <= entry.start());
        let next = tokens.iter().filter(is_code).find(|it| it.range.start >= entry.end());
        let comma = next.into_iter().chain(before().find(is_code));
        let comma = comma.filter(|it| it.token == Token::Comma).map(|it| it.range.start).next();

        // The space before the entry goes with it, unless a comment would then swallow code.
        let ends_line = text[entry.end()..].trim_start_matches(',').starts_with(['\r', '\n']);
        let previous = before().next();
        let previous =
            previous.filter(|it| ends_line || !matches!(it.token, Token::CommentLine(_)));
        let start = previous.map_or(entry.start(), |it| it.range.end);
        let mut removed = vec![start..entry.end(); 1];
        removed.extend(comma.map(|at| at..at + 1));
        removed.sort_by_key(|range| range.start);
        let mut text = text.to_owned();
        for range in removed.into_iter().rev() {
            text.replace_range(range, "");
        }
        Ok(text)
    }
}

struct Parsed<'a> {
    /// `None` in a file with nothing but comments.
    root: Option<Object<'a>>,
    tokens: Vec<TokenAndRange<'a>>,
}

fn parse(text: &str) -> Result<Parsed<'_>, String> {
    let strict = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
    let parsed = parse_to_ast(text, &collect, &strict)
        .map_err(|cause| format!("is not valid JSON: {cause}"))?;
    let root = parsed.value.map(|it| it.as_object().cloned().ok_or("is not a JSON object"));
    Ok(Parsed { root: root.transpose()?, tokens: parsed.tokens.unwrap_or_default() })
}

fn servers<'a>(root: &'a Object<'a>, section: &str) -> Result<Option<&'a Object<'a>>, String> {
    let not_an_object = || format!("has a `{section}` that is not an object");
    property(root, section)?.map(|it| it.value.as_object().ok_or_else(not_an_object)).transpose()
}

fn property<'a>(object: &'a Object<'a>, key: &str) -> Result<Option<&'a ObjectProp<'a>>, String> {
    let mut found = object.properties.iter().filter(|it| it.name.as_str() == key);
    let first = found.next();
    if found.next().is_some() { Err(format!("has `{key}` twice")) } else { Ok(first) }
}

/// Makes `key` the first property of `object`, since then no other needs a new comma.
fn insert(text: &str, root: &Object<'_>, object: &Object<'_>, key: &str, value: &Value) -> String {
    let comma = if object.properties.is_empty() { "" } else { "," };
    let mut at = object.start() + 1;
    let is_one_line = !root.properties.is_empty() && !root.text(text).contains('\n');
    if is_one_line {
        return format!("{}{}:{value}{comma}{}", &text[..at], json!(key), &text[at..]);
    }
    // A comment after the brace stays there.
    let rest_of_line = text[at..].lines().next().unwrap_or_default();
    if rest_of_line.trim_start().starts_with("//") {
        at += rest_of_line.len();
    }
    let unit = root.properties.first().map(|it| indentation(text, it.start()));
    let unit = unit.filter(|unit| !unit.is_empty()).unwrap_or("  ");
    let outer = format!("{}{}", line_end(text), indentation(text, object.start()));
    let mut added = String::new();
    for line in format!("{}: {value:#}{comma}", json!(key)).lines() {
        let content = line.trim_start_matches(' ');
        let levels = 1 + (line.len() - content.len()) / 2;
        added.extend([&outer, &unit.repeat(levels), content]);
    }
    if text[at..].starts_with('}') {
        added += &outer;
    }
    format!("{}{added}{}", &text[..at], &text[at..])
}

/// That of the line which holds `position`.
fn indentation(text: &str, position: usize) -> &str {
    let line = text[..position].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
