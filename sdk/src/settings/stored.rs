//! The frame of every stored file: one JSON object that starts with its format version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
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

/// The error continues "Cannot use FILE: ". It gives only a place, as serde's own words could quote
/// a secret.
pub(crate) fn from_stored<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Anything {}

    let damaged = |error: serde_json::Error| {
        format!("it is damaged at line {} column {}", error.line(), error.column())
    };
    match serde_json::from_str::<Stored<Anything>>(text).map_err(damaged)?.format {
        FORMAT => Ok(serde_json::from_str::<Stored<T>>(text).map_err(damaged)?.content),
        other => Err(format!("it has format {other}, which needs a newer release")),
    }
}
