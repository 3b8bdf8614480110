//! Parses what callers type or save, and refuses what would silently lose part of it.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::lex;
use crate::base::Limits;

/// Exactly one value.
pub(crate) fn parse_input(text: &str, limits: &Limits) -> Result<Value, String> {
    within(text, limits)?;
    serde_json::from_str(text).map(|Unique(value)| value).map_err(|error| error.to_string())
}

/// Whether `text`, which is [`within`] the limits, can be parsed as input.
pub(super) fn is_input(text: &str) -> bool {
    serde_json::from_str::<Unique>(text).is_ok()
}

pub(super) fn within(text: &str, limits: &Limits) -> Result<(), String> {
    if text.len() > limits.input_bytes {
        return Err(limits.input_too_large());
    }
    if lex::depth(text) > limits.input_depth {
        return Err(format!("it nests deeper than the limit of {} levels", limits.input_depth));
    }
    let Some(at) = lex::oversized_integer(text) else { return Ok(()) };
    let before = &text[..at];
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    Err(format!(
        "the integer at line {line} column {column} does not fit 64 bits; write it as a string"
    ))
}

/// A value in which no object repeats a key.
struct Unique(Value);

impl<'de> Deserialize<'de> for Unique {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UniqueVisitor).map(Self)
    }
}

struct UniqueVisitor;

macro_rules! scalars {
    ($($visit:ident($ty:ty))*) => {$(
        fn $visit<E>(self, value: $ty) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars!(visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str));

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let next = || items.next_element().transpose();
        std::iter::from_fn(next).map(|item| item.map(|Unique(value)| value)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(key) = fields.next_key::<String>()? {
            if object.contains_key(&key) {
                return Err(de::Error::custom(format!("duplicate key `{key}`")));
            }
            object.insert(key, fields.next_value::<Unique>()?.0);
        }
        Ok(object.into())
    }
}
