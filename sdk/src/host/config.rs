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

/// The key for the profile that `profile use` has chosen.
const DEFAULT_KEY: &str = "default_profile";

impl Config {
    /// A value that is no text was put there by a user while the key was free, and means nothing.
    pub(super) fn default_profile(&self) -> Option<&str> {
        self.other.get(DEFAULT_KEY)?.as_str()
    }

    pub(super) fn set_default_profile(&mut self, name: Option<&str>) {
        match name {
            Some(name) => self.other.insert(DEFAULT_KEY.to_owned(), name.into()),
            None => self.other.shift_remove(DEFAULT_KEY),
        };
    }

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
