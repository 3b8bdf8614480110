//! The frame of every stored file: one JSON object that starts with its format version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::{Error, Result};

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Stored<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

pub(crate) fn to_stored(content: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(&Stored { format: FORMAT, content })
        .map_err(Error::contract)?
        + "\n")
}

/// The error continues "Cannot use FILE: ".
pub(crate) fn from_stored<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }

    match serde_json::from_str::<Version>(text).map_err(damage)?.format {
        FORMAT => serde_json::from_str(text).map_err(damage),
        other => Err(format!("it has format {other}, which needs a newer release")),
    }
}

/// serde's words on a value quote it, and it could be a secret. Those on syntax quote nothing.
fn damage(error: serde_json::Error) -> String {
    if error.is_data() {
        let place = format!("line {} column {}", error.line(), error.column());
        format!("a value is missing or of the wrong type at {place}")
    } else {
        format!("it is not JSON: {error}")
    }
}
