//! Undoes the escapes in any text, and remembers where each part of the result came from.

use std::ops::Range;

use percent_encoding::percent_decode_str;

pub(super) struct Unescaped {
    pub(super) text: String,
    /// For each byte of `text`, and for its end, the offset in the source.
    offsets: Vec<usize>,
}

impl Unescaped {
    /// Undoes `\/`, `\u00e9` and the like. `None` if there are none.
    pub(super) fn json(source: &str) -> Option<Self> {
        // `\n`, `\u00e9`, and two of those as a surrogate pair.
        Self::new(source, '\\', &[2, 6, 12], |escape| {
            serde_json::from_str(&format!("\"{escape}\"")).ok()
        })
    }

    /// Undoes `%2f`, `%C3%A9` and the like. `None` if there are none.
    pub(super) fn url(source: &str) -> Option<Self> {
        Self::new(source, '%', &[3, 6, 9, 12], |escape| {
            let decoded = percent_decode_str(escape).decode_utf8().ok()?;
            (decoded.chars().count() == 1).then(|| decoded.into_owned())
        })
    }

    /// An escape starts with `mark`, and has the first of `lengths` that `decode` accepts.
    fn new(
        source: &str,
        mark: char,
        lengths: &[usize],
        decode: fn(&str) -> Option<String>,
    ) -> Option<Self> {
        if !source.contains(mark) {
            return None;
        }
        let mut unescaped = Self { text: String::new(), offsets: Vec::new() };
        let mut at = 0;
        while let Some(next) = source[at..].chars().next() {
            let escape_of = |len: &usize| Some((decode(source.get(at..at + len)?)?, *len));
            let escape = lengths.iter().filter(|_| next == mark).find_map(escape_of);
            match &escape {
                Some((decoded, _)) => unescaped.text.push_str(decoded),
                None => unescaped.text.push(next),
            }
            unescaped.offsets.resize(unescaped.text.len(), at);
            at += escape.map_or(next.len_utf8(), |(_, len)| len);
        }
        unescaped.offsets.push(source.len());
        (unescaped.text.len() < source.len()).then_some(unescaped)
    }

    pub(super) fn source_of(&self, place: Range<usize>) -> Range<usize> {
        self.offsets[place.start]..self.offsets[place.end]
    }
}
