//! JSON or YAML text as one kind of value.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde_json::{Map, Value};

use super::MAX_DOCUMENT_BYTES;
use super::budget::NODE_BYTES;
use crate::Error;
use crate::text::plain;

/// libyaml takes quadratic time on brackets that are never closed.
const MAX_OPEN_BRACKETS: usize = 2000;

pub(super) fn parse(text: &str) -> Result<Value, Error> {
    if text.len() > MAX_DOCUMENT_BYTES {
        return Err(too_large());
    }
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('{') {
        return serde_json::from_str(text)
            .map_err(|cause| Error::new(format!("it is not valid JSON: {cause}")));
    }
    let depths = text.bytes().scan(0_usize, |open, byte| {
        *open = (*open + usize::from(matches!(byte, b'[' | b'{')))
            .saturating_sub(matches!(byte, b']' | b'}').into());
        Some(*open)
    });
    if depths.max() > Some(MAX_OPEN_BRACKETS) {
        return Err(Error::new(format!("it nests deeper than {MAX_OPEN_BRACKETS} brackets")));
    }
    let budget = Cell::new((text.len() * 32).max(64 << 20));
    let parsed = Yaml(&budget).deserialize(yaml_serde::Deserializer::from_str(text));
    parsed.map_err(|cause| Error::new(format!("it is not valid YAML: {cause}")))
}

pub(super) fn too_large() -> Error {
    Error::new(format!("it is larger than the limit of {} MiB", MAX_DOCUMENT_BYTES >> 20))
}

/// Reads YAML's extras (keys of any type, merges, tags) within a budget of bytes, since aliases can
/// multiply a small file without end.
#[derive(Clone, Copy)]
struct Yaml<'a>(&'a Cell<usize>);

impl Yaml<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let left = self
            .0
            .get()
            .checked_sub(bytes)
            .ok_or_else(|| E::custom("its aliases expand too far"))?;
        self.0.set(left);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Yaml<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.spend(NODE_BYTES)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($ty:ty) as $json:ty,)*) => {$(
        fn $visit<E>(self, value: $ty) -> Result<Value, E> {
            Ok((value as $json).into())
        }
    )*};
}

impl<'de> Visitor<'de> for Yaml<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an API description")
    }

    scalars! {
        visit_bool(bool) as bool,
        visit_i64(i64) as i64,
        visit_u64(u64) as u64,
        visit_f64(f64) as f64,
        visit_i128(i128) as f64,
        visit_u128(u128) as f64,
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.spend(text.len()).map(|()| text.into())
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        let mut merged = Vec::new();
        while let Some((key, value)) = fields.next_entry_seed(self, self)? {
            match value {
                Value::Array(bases) if key == "<<" => merged.extend(bases),
                base if key == "<<" => merged.push(base),
                value => {
                    object.insert(plain(&key).into_owned(), value);
                }
            }
        }
        for base in merged {
            let Value::Object(base) = base else { continue };
            base.into_iter().for_each(|(key, value)| _ = object.entry(key).or_insert(value));
        }
        Ok(object.into())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Value, A::Error> {
        tagged.variant::<de::IgnoredAny>()?.1.newtype_variant_seed(self)
    }
}
