//! What one comparison finds: changes of its own, and types that must be compared in their turn.

use std::collections::HashSet;

use super::ChangeKind;
use super::shape::{Pair, Shape};
use crate::text::{code_span, is_bidi_control};

#[derive(Default)]
pub(super) struct Findings<'a> {
    pub(super) notes: Vec<Note>,
    pub(super) needs: Vec<Need<'a>>,
}

#[derive(Clone)]
pub(super) struct Note {
    pub(super) kind: ChangeKind,
    /// The way from what is being compared to the subject of `text`, such as `.id`.
    pub(super) path: String,
    /// It is Markdown, so whatever comes from a manifest must go through [`code`].
    pub(super) text: String,
}

/// A pair that must fit, or else one of its alternatives must.
pub(super) struct Need<'a> {
    pub(super) step: String,
    pub(super) pair: Pair<'a>,
    pub(super) alternatives: Vec<Pair<'a>>,
}

impl<'a> Findings<'a> {
    pub(super) fn note(&mut self, kind: ChangeKind, path: &str, text: &str) {
        self.notes.push(Note { kind, path: path.to_owned(), text: text.to_owned() });
    }

    pub(super) fn breaking(&mut self, path: &str, text: &str) {
        self.note(ChangeKind::Breaking, path, text);
    }

    pub(super) fn added(&mut self, path: &str, text: &str) {
        self.note(ChangeKind::Added, path, text);
    }

    pub(super) fn changed(&mut self, path: &str, text: &str) {
        self.note(ChangeKind::Changed, path, text);
    }

    pub(super) fn breaking_if(&mut self, is_so: bool, path: &str, text: &str) {
        if is_so {
            self.breaking(path, text);
        }
    }

    pub(super) fn changed_if(&mut self, is_so: bool, path: &str, text: &str) {
        if is_so {
            self.changed(path, text);
        }
    }

    /// For something that callers may rely on. `verb` follows "now" or "no longer".
    pub(super) fn ability(&mut self, had: bool, has: bool, path: &str, verb: &str) {
        let subject = if path.is_empty() { "it " } else { "" };
        if had && !has {
            self.breaking(path, &format!("{subject}no longer {verb}"));
        } else if has && !had {
            self.added(path, &format!("{subject}now {verb}"));
        }
    }

    /// For a set of things that callers may rely on. `verb` is followed by one of them.
    pub(super) fn abilities(&mut self, old: &[String], new: &[String], verb: &str) {
        for name in missing(old, new) {
            self.ability(true, false, "", &format!("{verb} {}", code(name)));
        }
        for name in missing(new, old) {
            self.ability(false, true, "", &format!("{verb} {}", code(name)));
        }
    }

    /// For a set of names that callers may use. Each is a path, and `what` says what it is.
    pub(super) fn names(&mut self, old: &[String], new: &[String], what: &str) {
        for name in missing(old, new) {
            self.breaking(name, &format!("is no longer {what}"));
        }
        for name in missing(new, old) {
            self.added(name, &format!("is now {what}"));
        }
    }

    /// `old` and `new` are the advice on something that is deprecated.
    pub(super) fn deprecation(&mut self, old: Option<&str>, new: Option<&str>, path: &str) {
        let subject = if path.is_empty() { "it " } else { "" };
        if let (None, Some(advice)) = (old, new) {
            let advice =
                if advice.is_empty() { String::new() } else { format!(": {}", code(advice)) };
            self.note(ChangeKind::Deprecated, path, &format!("{subject}is deprecated{advice}"));
        }
    }

    /// Asks for two types to be compared. `step` leads to them, as `.name` does.
    pub(super) fn compare(&mut self, step: &str, old: Shape<'a>, new: Shape<'a>) {
        let pair = Pair::Types(old, new);
        self.needs.push(Need { step: step.to_owned(), pair, alternatives: Vec::new() });
    }
}

/// Those of `these` that are not among `those`.
pub(super) fn missing<'n>(these: &'n [String], those: &[String]) -> Vec<&'n String> {
    let those: HashSet<_> = those.iter().collect();
    these.iter().filter(|it| !those.contains(it)).collect()
}

/// `text` as a code span on one line, which nothing in it can end.
pub(super) fn code(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() || is_bidi_control(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    if shown.trim().is_empty() {
        shown = format!("\"{shown}\"");
    }
    code_span(&shown)
}
