//! `config.json`, which holds the settings of every profile. This is a released format.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::files::{self, Access};
use crate::base::stored::{from_stored, to_stored};
use crate::base::{Error, Result};

/// One profile's settings, by key.
pub(crate) type Values = BTreeMap<String, String>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Config {
    #[serde(default)]
    pub(super) profiles: BTreeMap<String, Values>,
    /// Kept as it is, in case a user or a later release put it there.
    #[serde(flatten)]
    other: serde_json::Map<String, serde_json::Value>,
}

impl Config {
    pub(super) fn load(path: &Path) -> Result<Self> {
        let parsed = match files::read(path) {
            Ok(Some(text)) => from_stored(&text),
            Ok(None) => Ok(Self::default()),
            Err(cause) => Err(cause.to_string()),
        };
        parsed.map_err(|cause| {
            Error::config("invalid_config", format!("Cannot use {}: {cause}", path.display()))
                .hint("Repair or delete that file")
        })
    }

    pub(super) fn save(mut self, path: &Path) -> Result<()> {
        // `to_stored` writes this key itself.
        self.other.shift_remove("format");
        files::replace(path, to_stored(&self)?.as_bytes(), Access::Private)
    }
}
