//! One validating pass over the top level of a JSON value.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// Calls `visit` with the text of each item of an array, or of each key and value of an object.
/// Keys keep their quotes. `text` has no leading white space.
pub(crate) fn each_member<'a>(
    text: &'a str,
    visit: impl FnMut(Option<&'a str>, &'a str),
) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_str(text);
    if text.starts_with(['[', '{']) {
        parser.deserialize_any(Members(visit))?;
    } else {
        parser.deserialize_ignored_any(IgnoredAny)?;
    }
    parser.end()
}

/// The content of a JSON string. Any other value, or one with broken escapes, stays as it is.
pub(crate) fn unquote(json: &str) -> Cow<'_, str> {
    match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if inner.contains('\\') => {
            serde_json::from_str(json).map_or(Cow::Borrowed(inner), Cow::Owned)
        }
        Some(inner) => Cow::Borrowed(inner),
        None => Cow::Borrowed(json),
    }
}

struct Members<F>(F);

impl<'a, F: FnMut(Option<&'a str>, &'a str)> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            self.0(None, item.get());
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut fields: A) -> Result<(), A::Error> {
        while let Some((key, value)) = fields.next_entry::<&RawValue, &RawValue>()? {
            self.0(Some(key.get()), value.get());
        }
        Ok(())
    }
}
