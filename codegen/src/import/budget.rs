//! Bounds the memory and time of an import. Each use of a shared part copies or reads it again, so a
//! small document could otherwise fill any memory, or take for ever.

use std::cell::Cell;

use serde_json::Value;

use crate::Error;
use crate::schema::{Kind, Schema};

/// Roughly what a JSON value takes in memory besides its text.
pub(super) const NODE_BYTES: usize = 64;
/// The same for a part of a schema.
const PART_BYTES: usize = 256;

/// How many more bytes may be made.
pub(super) struct Budget(Cell<usize>);

impl Budget {
    /// For a document of `size` bytes.
    pub(super) fn new(size: usize) -> Self {
        Self(Cell::new(size.saturating_mul(40).max(256 << 20)))
    }

    pub(super) fn spend(&self, bytes: usize) {
        self.0.update(|left| left.saturating_sub(bytes));
    }

    /// Runs `work`, whose result will be thrown away, and takes back what it spent.
    pub(super) fn on_trial<T>(&self, work: impl FnOnce() -> T) -> T {
        let left = self.0.get();
        let result = work();
        self.0.set(left);
        result
    }

    /// Fails once it is spent.
    pub(super) fn check(&self) -> Result<(), Error> {
        match self.0.get() {
            0 => Err(Error::new("its shared parts multiply it beyond the limit on memory")),
            _ => Ok(()),
        }
    }
}

/// What a copy of `value` takes.
pub(super) fn weight(value: &Value) -> usize {
    let content = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields.iter().map(|(key, it)| key.len() + weight(it)).sum(),
        _ => 0,
    };
    NODE_BYTES + content
}

/// How many lists and objects are inside each other in `value`.
pub(super) fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// What a copy of `part` takes, without the parts inside it.
pub(super) fn own_weight(part: &Schema) -> usize {
    let content = match &part.kind {
        Kind::Enum(all) => all.iter().map(|it| weight(&it.value) + it.description.len()).sum(),
        Kind::Object { fields, .. } => fields.iter().map(|field| field.name.len()).sum(),
        Kind::String { pattern: Some(text), .. } | Kind::Ref(text) => text.len(),
        _ => 0,
    };
    let values: usize = part.default.iter().chain(&part.examples).map(weight).sum();
    let prose = part.description.len() + part.format.as_ref().map_or(0, String::len);
    PART_BYTES + content + values + prose
}
