//! Turns an author's or a document's text into Markdown that only shows it.
//!
//! Descriptions are often Markdown themselves. Their code, emphasis and links to the web are
//! written anew, and a relative link leaves its words. All else is escaped: HTML, images, other
//! links, and the braces that a site's generator would run.

use crate::text::{code_span, is_bidi_control, one_line};

/// Site generators act on these even in code, where nothing can be escaped.
const TEMPLATE_TAGS: [&str; 3] = ["{{", "{%", "{#"];
/// What GitHub takes for part of a bare URL.
const URL_SIGNS: [&str; 2] = ["://", "www."];

/// `text` on one line, with no markup at all.
pub(super) fn plain(text: &str) -> String {
    let text = tidy(text);
    let mut markdown = String::with_capacity(text.len());
    for (at, sign) in text.char_indices() {
        push_escaped(&mut markdown, &text, at, sign);
    }
    markdown
}

/// `text` on one line, with its code spans, emphasis and links to the web.
pub(super) fn inline(text: &str) -> String {
    // The words of a link join their neighbours before anything is escaped, as they could form markup.
    let text = tidy(&without_relative_links(&tidy(text)));
    let mut markdown = String::with_capacity(text.len());
    let mut at = 0;
    // GitHub ends a bare URL only at a space, so it would swallow the start of any markup.
    let mut is_in_url = false;
    while let Some(sign) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        is_in_url |= URL_SIGNS.iter().any(|it| rest.starts_with(it));
        is_in_url &= sign != ' ';
        let markup = match sign {
            '`' if !is_in_url && !before.ends_with('`') => span_at(rest),
            '[' if !is_in_url => link_at(rest),
            '*' | '_' if before.is_empty() || before.ends_with(' ') => emphasis_at(rest),
            _ => None,
        };
        if let Some((markup, length)) = markup {
            markdown += &markup;
            at += length;
            is_in_url |= URL_SIGNS.iter().any(|it| rest[..length].contains(it));
        } else {
            push_escaped(&mut markdown, &text, at, sign);
            at += sign.len_utf8();
        }
    }
    markdown
}

/// `text` as a code span, or as plain text if a span could not hold it.
pub(super) fn code(text: &str) -> String {
    let text = visible(text).replace(['\n', '\t'], " ");
    if text.trim().is_empty() {
        return code_span(&format!("\"{text}\""));
    }
    // Parsers disagree on whether the pipe of `\\|` ends a cell.
    if has_template_tag(&text) || text.contains(r"\|") { plain(&text) } else { code_span(&text) }
}

/// `text` as a block of code, or as a plain paragraph for each line if a block could not hold it.
pub(super) fn code_block(language: &str, text: &str) -> String {
    let text = visible(text);
    if has_template_tag(&text) {
        return text.lines().map(plain).collect::<Vec<_>>().join("\n\n");
    }
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// A link to one of our own pages.
pub(super) fn link(label: &str, target: &str) -> String {
    format!("[{}]({target})", plain(label))
}

// Each of the next three gives the Markdown for what `rest` starts with, and its length in `rest`.
// Each stops at the next sign of its own kind, so that no text is read over and over.

fn span_at(rest: &str) -> Option<(String, usize)> {
    let (inside, after) = rest.strip_prefix('`')?.split_once('`')?;
    let is_span = !inside.trim().is_empty() && !after.starts_with('`');
    is_span.then(|| (code(inside), rest.len() - after.len()))
}

fn link_at(rest: &str) -> Option<(String, usize)> {
    let (label, url, after) = split_link(rest)?;
    let is_on_web = url.starts_with("https://") || url.starts_with("http://");
    is_on_web.then(|| (format!("[{}]({url})", inline(label)), rest.len() - after.len()))
}

fn emphasis_at(rest: &str) -> Option<(String, usize)> {
    let mark = ["**", "_"].into_iter().find(|mark| rest.starts_with(mark))?;
    let inside = &rest[mark.len()..];
    let (words, after) = inside.split_at(inside.find(&mark[..1])?);
    let after = after.strip_prefix(mark)?;
    let is_tight = !words.is_empty() && words.trim() == words;
    let ends_word = after.is_empty() || after.starts_with([' ', '.', ',', ':', ';', ')']);
    (is_tight && ends_word)
        .then(|| (format!("{mark}{}{mark}", inline(words)), rest.len() - after.len()))
}

/// The words and the URL of the link that `rest` starts with, and what follows it.
fn split_link(rest: &str) -> Option<(&str, &str, &str)> {
    let inside = rest.strip_prefix('[')?;
    let (label, after) = inside.split_at(inside.find(['[', ']'])?);
    let target = after.strip_prefix("](")?;
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "-._~:/?#@&+,;=%".contains(c);
    let mut after = target.trim_start_matches(is_safe);
    // As in Wikipedia's `Rust_(fungus)`.
    while let Some(inside) = after.strip_prefix('(') {
        after = inside.trim_start_matches(is_safe).strip_prefix(')')?.trim_start_matches(is_safe);
    }
    let url = &target[..target.len() - after.len()];
    if let Some(title) = after.strip_prefix(" \"") {
        after = title.split_once('"')?.1;
    }
    Some((label, url, after.strip_prefix(')')?))
}

/// `text` with only the words of each relative link, which leads into a site that is not known here.
fn without_relative_links(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['`', '[']) {
        kept += &rest[..at];
        rest = &rest[at..];
        // Otherwise it is an image, or an index as in `calls[0](x)`.
        let may_be_link = !kept.ends_with(|c: char| c == '!' || c.is_alphanumeric());
        if let Some((label, url, after)) = split_link(rest)
            && may_be_link
            && !url.contains(':')
        {
            kept += label;
            rest = after;
        } else {
            let length = span_at(rest).map_or(1, |(_, length)| length);
            kept += &rest[..length];
            rest = &rest[length..];
        }
    }
    kept + rest
}

/// Adds `sign`, which is at `at` in `text`, so that it means only itself.
fn push_escaped(markdown: &mut String, text: &str, at: usize, sign: char) {
    let before = &text[..at];
    let after = &text[at + sign.len_utf8()..];
    let is_word = char::is_alphanumeric;
    let is_markup = match sign {
        '\\' | '*' | '[' | ']' | '`' | '<' | '>' | '{' | '}' | '|' | '~' | '$' => true,
        '_' => !(before.ends_with(is_word) && after.starts_with(is_word)),
        '#' => before.is_empty() || before.ends_with(' '),
        '!' => after.starts_with('[') || before.is_empty(),
        '&' => after.starts_with('#') || after.trim_start_matches(is_word).starts_with(';'),
        _ => before.is_empty() && starts_block(text),
    };
    if !is_markup {
        return markdown.push(sign);
    }
    match sign {
        '\\' | '*' | '[' | ']' | '_' | '#' | '!' | '-' | '+' => markdown.extend(['\\', sign]),
        '<' => markdown.push_str("&lt;"),
        '>' => markdown.push_str("&gt;"),
        '&' => markdown.push_str("&amp;"),
        // Not every parser lets a backslash escape the others.
        _ => markdown.push_str(&format!("&#{};", u32::from(sign))),
    }
}

/// Whether a line that starts with `text` would be a list, a rule, a site's directive or MDX's code.
fn starts_block(text: &str) -> bool {
    let first_word = text.split(' ').next().unwrap_or_default();
    let number = first_word.strip_suffix(['.', ')']);
    number.is_some_and(|number| number.bytes().all(|it| it.is_ascii_digit()))
        || text.starts_with(['-', '+', '=', ':'])
        || matches!(first_word, "import" | "export")
}

fn has_template_tag(text: &str) -> bool {
    TEMPLATE_TAGS.iter().any(|tag| text.contains(tag))
}

fn tidy(text: &str) -> String {
    one_line(&text.replace(is_bidi_control, ""))
}

/// Without what would steer a terminal or turn the text around.
fn visible(text: &str) -> String {
    text.replace(|c: char| is_bidi_control(c) || (c.is_control() && c != '\n' && c != '\t'), "")
}
