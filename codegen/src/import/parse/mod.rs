//! JSON or YAML text as one kind of value.

mod json;
mod repeats;
mod spelling;
mod yaml;

use serde_json::Value;

pub(super) use self::repeats::{EARLIER_ITEMS, EARLIER_OPERATIONS, PATHS, is_method};
use super::MAX_DOCUMENT_BYTES;
use super::report::Findings;
use crate::Error;

/// A key that comes twice in one object, and so loses a value, is added to `findings`.
pub(super) fn parse(text: &str, findings: &mut Findings) -> Result<Value, Error> {
    if text.len() > MAX_DOCUMENT_BYTES {
        return Err(too_large());
    }
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('{') {
        json::read(text, findings)
            .map_err(|cause| Error::new(format!("it is not valid JSON: {cause}")))
    } else {
        yaml::read(text, findings)
            .map_err(|cause| Error::new(format!("it is not valid YAML: {cause}")))
    }
}

pub(super) fn too_large() -> Error {
    Error::new(format!("it is larger than the limit of {} MiB", MAX_DOCUMENT_BYTES >> 20))
}
