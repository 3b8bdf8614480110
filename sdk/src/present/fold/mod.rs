//! Keeps an explanation small: it folds what does not fit, and opens one part on request.

mod outline;
mod path;

use serde_json::{Map, Value, json};

use self::outline::{Direction, Outliner};
use crate::base::quote;
use crate::base::{Error, Result};
use crate::manifest::Surface;
use crate::schema::{Schema, Types};

/// For all of the envelope.
const MOST_BYTES: usize = 6000;
/// The envelope's own keys, with the longest identity.
const ENVELOPE_BYTES: usize = 100;
/// For all but the schemas.
const MOST_PROSE: usize = 3000;
/// What a result's schema may keep from the input's: enough for the names that `--pick` needs.
const RESULT_SHARE: usize = 1400;
/// A key of an opened part, with its punctuation.
const KEY_BYTES: usize = 25;
/// The key `folded`, with the longest list of parts.
const FOLDED_BYTES: usize = 220;

/// All that there is to say about a command.
pub(super) struct Explanation<'a> {
    /// The CLI's name, which the envelope repeats.
    pub(super) source: &'a str,
    pub(super) surface: Surface,
    /// In the order to show. A schema's key only holds its place.
    pub(super) parts: Map<String, Value>,
    /// By their keys in `parts`, the input first.
    pub(super) schemas: Vec<(&'static str, &'a Schema)>,
    pub(super) types: &'a Types,
}

impl Explanation<'_> {
    pub(super) fn whole(mut self) -> Value {
        for (key, schema) in self.schemas {
            self.parts.insert(key.to_owned(), self.types.document(schema));
        }
        self.parts.into()
    }

    /// The whole if that fits. If not, an example of the input makes up for some of what is folded.
    pub(super) fn folded(self, brief_usage: &str, example: impl FnOnce() -> Value) -> Value {
        if let Some(whole) = self.whole_within(self.room()) {
            return whole;
        }
        let mut all = self.parts.clone();
        let example = example();
        if example != json!({}) {
            let place = all.keys().position(|key| key == "input_schema").unwrap_or(all.len());
            all.shift_insert(place, "input_example".to_owned(), example);
        }
        all.insert("usage".to_owned(), brief_usage.into());
        let mut parts = cut_prose(&all);
        let cut = self.parts.iter().filter(|(key, part)| parts.get(*key) != Some(*part));
        let mut folded: Vec<_> = cut.map(|(key, _)| key.as_str()).collect();

        let hint = format!(
            "Add {} to see a part, or a field at any depth. In a schema, `folded` counts what is left out",
            self.option("input.FIELD")
        );
        let used = size(&parts) + hint.len() + FOLDED_BYTES;
        let mut room = self.room().saturating_sub(used);
        for (index, &(key, schema)) in self.schemas.iter().enumerate() {
            let later = &self.schemas[index + 1..];
            let share = RESULT_SHARE.min(room / (later.len() + 2));
            let kept: usize =
                later.iter().map(|&(key, it)| size(&self.shown(key, it, share).0)).sum();
            let (shown, is_exact) = self.shown(key, schema, room.saturating_sub(kept));
            room = room.saturating_sub(size(&shown));
            parts.insert(key.to_owned(), shown);
            folded.extend((!is_exact).then(|| short_name(key)));
        }
        parts.insert("folded".to_owned(), json!({"parts": folded, "hint": hint}));
        parts.into()
    }

    /// One part, or one field inside a schema. `wanted` may end in `:N`, to go on after N entries.
    pub(super) fn opened(self, wanted: &str) -> Result<Value> {
        let position = wanted.rsplit_once(':').and_then(|(it, n)| Some((it, n.parse().ok()?)));
        let (path, skip) = position.unwrap_or((wanted, 0));
        let mut opened = json!({"command": self.parts.get("command"), "open": path});
        let used = size(&opened) + size(&self.option(path)) + 3 * KEY_BYTES;
        let room = self.room().saturating_sub(used);

        let (root, rest) = path.split_once('.').unwrap_or((path, ""));
        let named = self.schemas.iter().find(|(key, _)| *key == root || short_name(key) == root);
        let next = match (named, self.parts.get(path)) {
            (None, Some(part)) => {
                let (page, next) = page_of(part, skip, room);
                opened["value"] = page;
                next
            }
            _ => {
                // A path that names no schema starts at an argument.
                let (&(key, schema), rest) = match (named, self.schemas.first()) {
                    (Some(named), _) => (named, rest),
                    (None, Some(input)) => (input, path),
                    (None, None) => return Err(Error::invalid("There is nothing to open")),
                };
                let field = path::follow(schema, rest, self.types)?;
                let outliner = self.outliner(key);
                let exact = outliner.exact(&field, room).filter(|_| skip == 0);
                let (page, next) =
                    exact.map_or_else(|| outliner.page(&field, skip, room), |it| (it, None));
                opened["schema"] = page;
                next
            }
        };
        if let Some(next) = next {
            opened["next"] = self.option(&format!("{path}:{next}")).into();
        }
        Ok(opened)
    }

    fn room(&self) -> usize {
        MOST_BYTES.saturating_sub(ENVELOPE_BYTES + size(&self.source))
    }

    fn whole_within(&self, room: usize) -> Option<Value> {
        let mut parts = self.parts.clone();
        for &(key, schema) in &self.schemas {
            parts.insert(key.to_owned(), self.outliner(key).exact(schema, room)?);
        }
        (size(&parts) <= room).then(|| parts.into())
    }

    /// A schema within `room`, and whether that is all of it.
    fn shown(&self, key: &str, schema: &Schema, room: usize) -> (Value, bool) {
        let outliner = self.outliner(key);
        match outliner.exact(schema, room) {
            Some(exact) => (exact, true),
            None => (outliner.page(schema, 0, room).0, false),
        }
    }

    fn outliner(&self, key: &str) -> Outliner<'_> {
        let direction = if key == "input_schema" { Direction::Input } else { Direction::Result };
        Outliner { types: self.types, direction }
    }

    /// How this caller asks for `path`.
    fn option(&self, path: &str) -> String {
        if self.surface == Surface::Mcp {
            return format!("open: {}", Value::from(path));
        }
        format!("--open {}", quote(path))
    }
}

fn short_name(key: &str) -> &str {
    key.strip_suffix("_schema").unwrap_or(key)
}

/// Shortens every part by the same measure, until they fit together.
fn cut_prose(all: &Map<String, Value>) -> Map<String, Value> {
    let mut measure = 400;
    loop {
        let mut parts = Map::new();
        for (key, part) in all {
            let room = match key.as_str() {
                "usage" => 3 * measure,
                "description" | "input_example" => 2 * measure,
                _ => measure,
            };
            let (page, _) = page_of(part, 0, room);
            if !page.is_null() && page != json!([]) {
                parts.insert(key.clone(), page);
            }
        }
        if size(&parts) <= MOST_PROSE || measure == 0 {
            return parts;
        }
        measure = measure * 3 / 4;
    }
}

/// The characters of a text or the items of a list that follow `skip` and fit, and where the rest
/// starts. Any other value is `null` unless all of it fits.
fn page_of(part: &Value, skip: usize, room: usize) -> (Value, Option<usize>) {
    let (page, taken, total) = match part {
        Value::String(text) => {
            let rest: String = text.chars().skip(skip).collect();
            let page = clip(&rest, room);
            let taken = page.chars().count() - usize::from(page != rest);
            (page.into(), taken, text.chars().count())
        }
        Value::Array(items) => {
            let page = prefix_within(items.iter().skip(skip), room);
            (json!(page), page.len(), items.len())
        }
        other => return (if size(other) <= room { other.clone() } else { Value::Null }, None),
    };
    (page, next_position(skip, taken, total))
}

/// An entry that is too large for any page is passed over.
fn next_position(skip: usize, taken: usize, total: usize) -> Option<usize> {
    Some(skip.saturating_add(taken.max(1))).filter(|next| *next < total)
}

/// The first of `items` that make a JSON array of at most `room` bytes.
pub(super) fn prefix_within<T: serde::Serialize>(
    items: impl IntoIterator<Item = T>,
    room: usize,
) -> Vec<T> {
    let mut used = 1;
    let fits = |item: &T| {
        used += size(item) + 1;
        used <= room
    };
    items.into_iter().take_while(fits).collect()
}

/// The start of `text` that takes at most `room` bytes as JSON, ending in `…` if some was cut.
pub(super) fn clip(text: &str, room: usize) -> String {
    if text.len() <= room && size(&text) <= room {
        return text.to_owned();
    }
    let mut used = size(&"…");
    let fits = |letter: &char| {
        used += match letter {
            '"' | '\\' | '\n' => 2,
            '\0'..' ' => 6,
            _ => letter.len_utf8(),
        };
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// How many bytes `value` takes as JSON.
fn size(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}
