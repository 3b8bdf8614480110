//! Makes a text from a regular expression. It is a guess, which the caller checks.
//!
//! The regex library shows no syntax tree, and one that does would be in every binary for this
//! alone. So this finds only groups and repetitions, and asks the library what each atom takes.

use regex_lite::Regex;

/// Tried in this order for a class, before the class's own characters.
const LETTERS: &str = "a1A0_-./ :@";
const MAX_BYTES: usize = 8192;
const MAX_NESTING: usize = 32;

/// A text for the first alternative of `pattern`, with `+` and `*` taken about `repeats` times.
pub(super) fn matching(pattern: &str, repeats: usize) -> Option<String> {
    Reader { rest: pattern, repeats }.alternatives(0)
}

struct Reader<'a> {
    rest: &'a str,
    repeats: usize,
}

impl Reader<'_> {
    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Reads up to the end of the group.
    fn alternatives(&mut self, nesting: usize) -> Option<String> {
        let first = self.sequence(nesting)?;
        while self.take("|") {
            self.sequence(nesting)?;
        }
        Some(first)
    }

    fn sequence(&mut self, nesting: usize) -> Option<String> {
        let mut text = String::new();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let piece = if self.take("(") { self.group(nesting + 1)? } else { self.atom()? };
            let count = self.count()?;
            if piece.len().checked_mul(count)?.saturating_add(text.len()) > MAX_BYTES {
                return None;
            }
            text += &piece.repeat(count);
        }
        Some(text)
    }

    fn group(&mut self, nesting: usize) -> Option<String> {
        if nesting > MAX_NESTING {
            return None;
        }
        let is_assertion = ["?=", "?!", "?<=", "?<!"].iter().any(|mark| self.take(mark));
        if !is_assertion && self.take("?") {
            // Flags, or the group's name.
            let end = self.rest.find([':', '>', ')'])?;
            self.rest = self.rest[end..].strip_prefix([':', '>']).unwrap_or(&self.rest[end..]);
        }
        let text = self.alternatives(nesting)?;
        self.take(")").then(|| if is_assertion { String::new() } else { text })
    }

    fn atom(&mut self) -> Option<String> {
        let (atom, rest) = self.rest.split_at_checked(atom_length(self.rest)?)?;
        self.rest = rest;
        if ["^", "$", r"\A", r"\z", r"\Z", r"\b"].contains(&atom) {
            return Some(String::new());
        }
        if atom != "." && atom.chars().count() == 1 {
            return Some(atom.to_owned());
        }
        // A class that the library lacks, such as `\p{L}`, most likely takes a letter.
        let Ok(class) = Regex::new(atom) else { return Some("a".to_owned()) };
        LETTERS.chars().chain(atom.chars()).map(String::from).find(|it| class.is_match(it))
    }

    /// How often to write what came before.
    fn count(&mut self) -> Option<usize> {
        let count = if self.take("?") {
            usize::from(self.repeats > 1)
        } else if self.take("*") {
            self.repeats
        } else if self.take("+") {
            self.repeats.max(1)
        } else if self.take("{") {
            let (ends, rest) = self.rest.split_once('}')?;
            self.rest = rest;
            let (least, most) = ends.split_once(',').unwrap_or((ends, ends));
            self.repeats.min(most.parse().unwrap_or(usize::MAX)).max(least.parse().unwrap_or(0))
        } else {
            return Some(1);
        };
        // A lazy repetition takes the same texts.
        self.take("?");
        Some(count)
    }
}

/// The bytes of the class, escape or character that `pattern` starts with.
fn atom_length(pattern: &str) -> Option<usize> {
    let mut signs = pattern.char_indices();
    match signs.next()?.1 {
        '[' => loop {
            match signs.next()? {
                (_, '\\') => drop(signs.next()),
                (at, ']') => return Some(at + 1),
                _ => {}
            }
        },
        '\\' => match signs.next()?.1 {
            'p' | 'P' => Some(pattern.find('}')? + 1),
            'x' => Some(4),
            'u' => Some(6),
            escaped => Some(1 + escaped.len_utf8()),
        },
        plain => Some(plain.len_utf8()),
    }
}
