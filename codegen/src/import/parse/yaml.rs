//! Reads a YAML document, whose scalars have the types of YAML's core schema.

use serde_json::{Map, Value};

use super::repeats::Place;
use super::spelling::Spellings;
use crate::import::MAX_DEPTH;
use crate::import::report::Findings;
use crate::text::plain;
use crate::yaml::{self, Bounds, Content, Node};

pub(super) fn read(text: &str, findings: &mut Findings) -> Result<Value, String> {
    let alias_bytes = text.len().saturating_mul(32).max(64 << 20);
    let root = yaml::read(text, Bounds { depth: MAX_DEPTH, alias_bytes })?;
    Ok(root.map(|root| value(root, Place::ROOT, findings)).unwrap_or_default())
}

fn value(node: Node<'_>, place: Place<'_>, findings: &mut Findings) -> Value {
    match node.content {
        // JSON has no such numbers, and as a limit they are none.
        Content::Plain(text) if is_not_finite(&text) => Value::Null,
        Content::Plain(text) => yaml::typed(&text).unwrap_or_else(|| text.into()),
        Content::Text(text) => text.into(),
        Content::List(items) => items.into_iter().map(|it| value(it, place, findings)).collect(),
        Content::Map(entries) => {
            let mut object = Map::new();
            let mut spellings = Spellings::default();
            for (key, node) in entries {
                // A key keeps its spelling: `1.10` is not `1.1`.
                let key = match key.text() {
                    Some(text) => text.to_owned(),
                    None => plain(&value(key, place, findings)).into_owned(),
                };
                spellings.note(&key, &node);
                let value = value(node, place.of(&key), findings);
                place.insert(&mut object, key, value, findings);
            }
            spellings.restore(&mut object);
            object.into()
        }
    }
}

fn is_not_finite(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    [".inf", ".nan"].iter().any(|it| it.eq_ignore_ascii_case(unsigned))
}
