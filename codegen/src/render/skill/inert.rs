//! Keeps a manifest's text from acting when a skill is loaded.
//!
//! Claude Code treats a skill as a template, even inside code spans. It runs `` !`command` `` and
//! a fence that opens with `!`, attaches the file that `@path` names, and replaces `$ARGUMENTS`,
//! `$0` and `${CLAUDE_…}`. A summary or a value from an imported document must do none of that.

/// `text` with a backslash or a space inside each such form.
pub(super) fn inert(text: &str) -> String {
    let mut inert = String::with_capacity(text.len());
    for (at, sign) in text.char_indices() {
        let before = &text[..at];
        let after = &text[at + sign.len_utf8()..];
        let is_argument = sign == '$'
            && (after.starts_with("ARGUMENTS") || after.starts_with(|c: char| c.is_ascii_digit()));
        let starts_word = before.chars().next_back().is_none_or(is_space);
        let is_command =
            (sign == '`' && before.ends_with('!')) || (sign == '!' && before.ends_with("```"));
        // Only a single backslash escapes an argument, so one that is there is kept apart.
        if is_command || (is_argument && before.ends_with('\\')) {
            inert.push(' ');
        }
        if is_argument || (sign == '{' && before.ends_with('$')) || (sign == '@' && starts_word) {
            inert.push('\\');
        }
        inert.push(sign);
    }
    inert
}

/// As JavaScript sees it.
fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}
