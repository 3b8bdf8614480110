//! Wraps text that has commands in it, so that each still works when it is copied.

use super::look::{pad, width};
use crate::base::shell::Shell;

/// Sentences that start at column `indent`, as later lines do. What is quoted stays on one
/// line, and may run over.
pub(super) fn sentences(text: &str, indent: usize, columns: usize) -> String {
    let mut wrapped = String::new();
    let mut used = indent;
    for (number, line) in text.split('\n').enumerate() {
        for (place, phrase) in phrases(line).into_iter().enumerate() {
            let is_full = place > 0 && used + 1 + width(phrase) > columns;
            if is_full || (place == 0 && number > 0) {
                wrapped.push('\n');
                pad(&mut wrapped, indent);
                used = indent;
            } else if place > 0 {
                wrapped.push(' ');
                used += 1;
            }
            wrapped.push_str(phrase);
            used += width(phrase);
        }
    }
    wrapped
}

/// Splits at spaces, but for those in `code` or in a shell's quotes.
fn phrases(line: &str) -> Vec<&str> {
    let mut phrases = Vec::new();
    let mut start = 0;
    let mut quote = None;
    let mut letters = line.char_indices();
    while let Some((at, c)) = letters.next() {
        let is_apostrophe = c == '\'' && line[..at].ends_with(char::is_alphanumeric);
        if quote == Some('"') && c == '\\' {
            letters.next();
        } else if quote.is_some() {
            quote = quote.filter(|opening| *opening != c);
        } else if c == ' ' {
            phrases.push(&line[start..at]);
            start = at + 1;
        } else if matches!(c, '`' | '"' | '\'') && !is_apostrophe {
            quote = line[at + 1..].contains(c).then_some(c);
        }
    }
    phrases.push(&line[start..]);
    phrases
}

/// A command that starts at column `indent`, continued with `\` before a flag or a pipe.
pub(crate) fn command(line: &str, indent: usize, columns: usize) -> String {
    const CONTINUED: &str = " \\";
    // Windows' shells have other marks for it, and none continues a comment.
    if Shell::current() != Shell::Posix
        || line.contains(['#', '\n'])
        || indent + width(line) <= columns
    {
        return line.to_owned();
    }
    let starts_part = |at: &usize| {
        let is_outside_quotes = || shlex::split(&line[..*at]).is_some();
        (line[*at..].starts_with(" --") || line[*at..].starts_with(" | ")) && is_outside_quotes()
    };
    let ends = line.match_indices(' ').map(|(at, _)| at).filter(starts_part).chain([line.len()]);
    let mut wrapped = String::new();
    let mut used = indent;
    let mut start = 0;
    for end in ends {
        let part = &line[start..end];
        if start > 0 && used + width(part) + CONTINUED.len() > columns {
            wrapped.extend([CONTINUED, "\n"]);
            used = indent + 1;
            pad(&mut wrapped, used);
        }
        wrapped.push_str(part);
        used += width(part);
        start = end;
    }
    wrapped
}
