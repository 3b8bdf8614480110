//! What one pass over the top level of compact JSON finds. Validation is such a pass, so this comes
//! free with it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::unquote;

#[derive(Default)]
pub(super) struct Outline {
    /// The length of an array.
    pub(super) len: usize,
    /// The fields of an object.
    pub(super) fields: Vec<Field>,
}

pub(super) struct Field {
    pub(super) key: String,
    /// Where its value is in the object's text.
    pub(super) span: Range<usize>,
    /// The value's length, if it is an array. A payload often is, and so is not counted again.
    pub(super) len: Option<usize>,
    /// The value's own outline, if it is an object that a pointer has led through.
    pub(super) inner: OnceLock<Arc<Outline>>,
}

impl Outline {
    pub(super) fn of(text: &str) -> serde_json::Result<Self> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let outline = match text.as_bytes().first() {
            Some(b'[') => Self::array(
                <Vec<IgnoredAny> as serde::Deserialize>::deserialize(&mut parser)?.len(),
            ),
            Some(b'{') => Self { len: 0, fields: parser.deserialize_map(Fields(text))? },
            _ => parser.deserialize_ignored_any(IgnoredAny).map(|_| Self::default())?,
        };
        parser.end().map(|()| outline)
    }

    pub(super) fn array(len: usize) -> Self {
        Self { len, fields: Vec::new() }
    }
}

/// Skipping a value is twice as fast as taking its text, so its place is worked out from the keys
/// around it.
struct Fields<'a>(&'a str);

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Vec<Field>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Vec<Field>, A::Error> {
        let mut fields: Vec<Field> = Vec::new();
        while let Some(key) = object.next_key::<&RawValue>()?.map(RawValue::get) {
            let at = key.as_ptr().addr() - self.0.as_ptr().addr();
            if let Some(previous) = fields.last_mut() {
                previous.span.end = at - ",".len();
            }
            let start = at + key.len() + ":".len();
            let len = match self.0.as_bytes().get(start) {
                Some(b'[') => Some(object.next_value::<Vec<IgnoredAny>>()?.len()),
                _ => object.next_value::<IgnoredAny>().map(|_| None)?,
            };
            fields.push(Field {
                key: unquote(key).into_owned(),
                span: start..self.0.len() - "}".len(),
                len,
                inner: OnceLock::new(),
            });
        }
        Ok(fields)
    }
}
