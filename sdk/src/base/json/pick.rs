//! `--pick`: copies the wanted fields out of JSON text in one pass.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Json;
use crate::base::{Error, Result};

/// The fields to keep.
#[derive(Debug)]
pub(crate) struct Pick {
    /// Dotted paths, each with whether it has matched anything yet.
    paths: Vec<(String, AtomicBool)>,
    /// In an empty list or stream nothing could match, so nothing is worth a warning.
    has_met_data: AtomicBool,
}

impl Pick {
    pub(crate) fn parse(list: &str) -> Result<Self> {
        let paths = list.split(',').map(str::trim);
        if paths.clone().any(|path| path.is_empty() || path.starts_with('.') || path.ends_with('.'))
        {
            let message = "--pick takes field names, as in id,customer.name";
            return Err(Error::invalid(message).param("--pick"));
        }
        let paths = paths.map(|path| (path.to_owned(), AtomicBool::new(false))).collect();
        Ok(Self { paths, has_met_data: AtomicBool::new(false) })
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(|(path, _)| path.as_str())
    }

    /// The paths that have matched nothing, although there was data to match.
    pub(crate) fn unmatched(&self) -> Vec<&str> {
        if !self.has_met_data.load(Relaxed) {
            return Vec::new();
        }
        let unmatched = self.paths.iter().filter(|(_, matched)| !matched.load(Relaxed));
        unmatched.map(|(path, _)| path.as_str()).collect()
    }

    /// A value without fields is returned as it is.
    pub(crate) fn apply(&self, json: &Json) -> Result<Json> {
        if json.as_str() != "[]" {
            self.has_met_data.store(true, Relaxed);
        }
        if !json.as_str().starts_with(['[', '{']) {
            return Ok(json.clone());
        }
        let paths: Vec<_> =
            self.paths.iter().map(|(path, matched)| (path.as_str(), matched)).collect();
        let mut out = String::new();
        let copied = Copier { paths: &paths, out: &mut out }
            .deserialize(&mut serde_json::Deserializer::from_str(json.as_str()))
            .map_err(|cause| Error::decode(format!("--pick cannot read the data: {cause}")))?;
        if copied == Copied::SomeItems {
            // Each item is a record, and stays as it would in a stream.
            let items: Result<Vec<_>> = json.items().iter().map(|item| self.apply(item)).collect();
            return items.map(Json::array);
        }
        let picked = Json::trusted(out);
        // An array keeps its length, so it need not be counted again.
        Ok(if json.is_array() { Json { outline: json.outline.clone(), ..picked } } else { picked })
    }
}

/// A path, and whether it has matched anything yet.
type Path<'a> = (&'a str, &'a AtomicBool);

#[derive(PartialEq)]
enum Copied {
    Value,
    /// The value is text, a number or a boolean, so it has none of the fields.
    Nothing,
    /// An array, less its items of that kind.
    SomeItems,
}

struct Copier<'a> {
    /// What is left of each path at this depth.
    paths: &'a [Path<'a>],
    out: &'a mut String,
}

impl Copier<'_> {
    fn close(self, bracket: char) {
        if self.out.ends_with(',') {
            self.out.pop();
        }
        self.out.push(bracket);
    }
}

impl<'de> DeserializeSeed<'de> for Copier<'_> {
    type Value = Copied;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Copied, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! fieldless {
    ($($visit:ident($ty:ty))*) => {$(
        fn $visit<E>(self, _: $ty) -> Result<Copied, E> {
            Ok(Copied::Nothing)
        }
    )*};
}

impl<'de> Visitor<'de> for Copier<'_> {
    type Value = Copied;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fieldless!(visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str));

    fn visit_unit<E>(self) -> Result<Copied, E> {
        self.out.push_str("null");
        Ok(Copied::Value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Copied, A::Error> {
        self.out.push('[');
        let mut copied = Copied::Value;
        while let Some(item) =
            items.next_element_seed(Copier { paths: self.paths, out: self.out })?
        {
            if item != Copied::Nothing {
                self.out.push(',');
            }
            if item != Copied::Value {
                copied = Copied::SomeItems;
            }
        }
        self.close(']');
        Ok(copied)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Copied, A::Error> {
        self.out.push('{');
        let mut deeper = Vec::new();
        while let Some(found) =
            fields.next_key_seed(Key { paths: self.paths, deeper: &mut deeper })?
        {
            let Some((key, is_whole)) = found else {
                fields.next_value::<IgnoredAny>()?;
                continue;
            };
            let field_start = self.out.len();
            if key.contains(|c| matches!(c, '"' | '\\' | ..' ')) {
                self.out.push_str(&Value::from(key).to_string());
            } else {
                self.out.extend(["\"", key, "\""]);
            }
            self.out.push(':');
            if is_whole {
                deeper.iter().for_each(|(_, matched)| matched.store(true, Relaxed));
                self.out.push_str(fields.next_value::<&RawValue>()?.get());
            } else if fields.next_value_seed(Copier { paths: &deeper, out: self.out })?
                == Copied::Nothing
            {
                self.out.truncate(field_start);
                continue;
            }
            self.out.push(',');
        }
        self.close('}');
        Ok(Copied::Value)
    }
}

/// Matches one key against the paths, as bytes, which need no check and no copy. It gives the key if
/// it is wanted, with whether all of its value is.
struct Key<'a, 'p> {
    paths: &'p [Path<'p>],
    /// Receives what is left of the paths that go on below the key.
    deeper: &'a mut Vec<Path<'p>>,
}

impl<'de, 'p> DeserializeSeed<'de> for Key<'_, 'p> {
    type Value = Option<(&'p str, bool)>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_bytes(self)
    }
}

impl<'p> Visitor<'_> for Key<'_, 'p> {
    type Value = Option<(&'p str, bool)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_bytes<E>(self, key: &[u8]) -> Result<Self::Value, E> {
        let mut found = None;
        self.deeper.clear();
        for &(path, matched) in self.paths {
            let is_boundary = matches!(path.as_bytes().get(key.len()), None | Some(b'.'));
            if !is_boundary || !path.as_bytes().starts_with(key) {
                continue;
            }
            let (name, rest) = path.split_at(key.len());
            match rest.strip_prefix('.') {
                Some(rest) => {
                    self.deeper.push((rest, matched));
                    found = found.or(Some((name, false)));
                }
                None => {
                    matched.store(true, Relaxed);
                    found = Some((name, true));
                }
            }
        }
        Ok(found)
    }
}
