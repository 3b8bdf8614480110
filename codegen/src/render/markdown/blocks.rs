//! Writes the paragraphs, lists and blocks of code of a description anew.

use std::iter::{self, Peekable};
use std::str::Lines;

use super::text::{code_block, inline};

/// A line that is indented this far is code, unless it is in a list.
const CODE_INDENT: usize = 4;
/// Deeper items join this level, so that indentation cannot make a page outgrow its text.
const DEEPEST_LIST: usize = 8;

/// An item of a list, which the blocks that are indented further belong to.
struct Item {
    /// Of its marker in the description.
    indent: usize,
    /// Of its marker on the page.
    width: usize,
}

pub(super) fn blocks(text: &str) -> String {
    let mut markdown = String::new();
    let mut open_items = Vec::<Item>::new();
    let mut follows_item = false;
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if unquoted(line).is_empty() {
            continue;
        }
        let indent = indent_of(line);
        open_items.retain(|item| indent >= item.indent + 2);
        let (marker, block) = if open_items.is_empty() && indent >= CODE_INDENT {
            let is_code = |it: &&str| it.trim().is_empty() || indent_of(it) >= CODE_INDENT;
            let rest = iter::from_fn(|| lines.next_if(is_code));
            ("", code_without_indent(iter::once(line).chain(rest), indent))
        } else {
            block_at(line, &mut lines)
        };
        if block.is_empty() {
            continue;
        }
        if !markdown.is_empty() {
            markdown += if follows_item && !marker.is_empty() { "\n" } else { "\n\n" };
        }
        follows_item = !marker.is_empty();
        let margin = " ".repeat(open_items.iter().map(|item| item.width).sum());
        markdown.extend([&margin, marker, &block.replace('\n', &format!("\n{margin}"))]);
        if follows_item && open_items.len() < DEEPEST_LIST {
            open_items.push(Item { indent, width: marker.len() });
        }
    }
    markdown
}

/// The block that `line` starts, after its marker if it is an item of a list.
fn block_at<'a>(line: &'a str, lines: &mut Peekable<Lines<'a>>) -> (&'a str, String) {
    let indent = indent_of(line);
    let line = unquoted(line);
    let (marker, first) = split_marker(line);
    let block = if is_fence(line) {
        code_without_indent(lines.take_while(|it| !is_fence(unquoted(it))), indent)
    } else if line.starts_with('|') {
        let mut rows = vec![line];
        rows.extend(iter::from_fn(|| lines.next_if(|it| unquoted(it).starts_with('|'))));
        code_block("text", &rows.join("\n"))
    } else if let Some(title) = heading_of(line) {
        // As a heading it would break the page's outline.
        inline(&format!("**{title}**"))
    } else {
        let mut paragraph = vec![alert_of(first).unwrap_or(first)];
        while let Some(line) = lines.next_if(|it| continues_paragraph(unquoted(it))) {
            paragraph.push(unquoted(line));
        }
        inline(&paragraph.join(" "))
    };
    (marker, block)
}

fn code_without_indent<'a>(lines: impl Iterator<Item = &'a str>, indent: usize) -> String {
    let lines: Vec<_> = lines.map(|line| &line[indent_of(line).min(indent)..]).collect();
    code_block("text", &lines.join("\n"))
}

fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b' ').count()
}

fn unquoted(line: &str) -> &str {
    let line = line.trim();
    if line == ">" { "" } else { line.strip_prefix("> ").unwrap_or(line).trim_start() }
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```") && !line.trim_start_matches('`').contains('`')
}

fn heading_of(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}

/// The word for one of GitHub's alerts.
fn alert_of(line: &str) -> Option<&'static str> {
    match line {
        "[!NOTE]" | "[!TIP]" => Some("**Note:**"),
        "[!IMPORTANT]" | "[!WARNING]" | "[!CAUTION]" => Some("**Warning:**"),
        _ => None,
    }
}

/// The marker of a list's item with its space, if `line` has one, and the rest.
fn split_marker(line: &str) -> (&str, &str) {
    if let Some(rest) = line.strip_prefix(['-', '*', '+']).and_then(|it| it.strip_prefix(' ')) {
        return ("- ", rest);
    }
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let is_numbered = (1..=3).contains(&digits) && line[digits..].starts_with(". ");
    line.split_at(if is_numbered { digits + 2 } else { 0 })
}

fn continues_paragraph(line: &str) -> bool {
    let starts_block = is_fence(line)
        || line.starts_with('|')
        || heading_of(line).is_some()
        || !split_marker(line).0.is_empty();
    !line.is_empty() && !starts_block
}
