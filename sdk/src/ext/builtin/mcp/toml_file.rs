//! Adds a server to a client's TOML file or removes it, and changes no other byte.
//!
//! The parser only finds the lines. Its own writer would change line ends and move dotted keys.

use std::ops::Range;

use serde_json::{Value, json};
use toml_edit::{Document, Item};

use super::install::{Syntax, line_end};

pub(super) struct TomlFile;

impl Syntax for TomlFile {
    fn find(&self, text: &str, section: &str, name: &str) -> Result<Option<Value>, String> {
        let document = parse(text)?;
        let Some(servers) = document.get(section) else { return Ok(None) };
        let servers = servers.as_table().ok_or_else(|| {
            format!("has a `{section}` that is not a table with a header or dotted keys")
        })?;
        Ok(servers.get(name).map(texts))
    }

    fn add(&self, text: &str, section: &str, name: &str, server: &Value) -> Result<String, String> {
        let table = table(section, name, server);
        // A last line without an end stays so, or removing the table could not restore the file.
        let added = if text.is_empty() {
            format!("{table}\n")
        } else if text.ends_with('\n') {
            format!("\n{table}\n")
        } else {
            format!("\n\n{table}")
        };
        Ok(text.to_owned() + &added.replace('\n', line_end(text)))
    }

    fn remove(&self, text: &str, section: &str, name: &str) -> Result<String, String> {
        let document = parse(text)?;
        let mut spans = Vec::new();
        if let Some(entry) = document.get(section).and_then(|servers| servers.get(name)) {
            find_spans(entry, &mut spans);
        }
        spans.sort_by_key(|span| span.start);
        let mut kept = String::new();
        let mut copied = 0;
        for span in spans {
            let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            kept += text.get(copied..start).unwrap_or_default();
            // The blank line above a header goes with it.
            if text[start..].starts_with('[') && without_line_end(&kept).ends_with('\n') {
                kept.truncate(without_line_end(&kept).len());
            }
            copied = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at + 1);
        }
        if copied == text.len() && !text.ends_with('\n') {
            return Ok(without_line_end(&kept).to_owned());
        }
        Ok(kept + &text[copied..])
    }
}

/// A string or a list of strings reads the same in JSON and in TOML.
pub(super) fn table(section: &str, name: &str, server: &Value) -> String {
    let mut lines = vec![format!("[{section}.{}]", json!(name))];
    for (key, value) in server.as_object().into_iter().flatten() {
        match value.as_object() {
            Some(fields) => lines.extend(
                fields.iter().map(|(name, value)| format!("{key}.{} = {value}", json!(name))),
            ),
            None => lines.push(format!("{key} = {value}")),
        }
    }
    lines.join("\n")
}

fn parse(text: &str) -> Result<Document<&str>, String> {
    // The error's own text quotes the line, which may hold another server's secret.
    Document::parse(text).map_err(|cause| {
        let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("is not valid TOML on line {}: {}", before.split('\n').count(), cause.message())
    })
}

/// The strings in `item`, which are all that an entry of this CLI has.
fn texts(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, item)| (key, texts(item))).collect();
    }
    match item.as_array() {
        Some(items) => items.iter().map(|it| json!(it.as_str())).collect(),
        None => json!(item.as_str()),
    }
}

/// Of each header and each value.
fn find_spans(item: &Item, spans: &mut Vec<Range<usize>>) {
    let Some(table) = item.as_table() else { return spans.extend(item.span()) };
    if !table.is_implicit() && !table.is_dotted() {
        spans.extend(table.span());
    }
    for (_, inner) in table {
        find_spans(inner, spans);
    }
}

fn without_line_end(text: &str) -> &str {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text)
}
