//! The profile of one call: its name, and what is stored for it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::Settings;
use super::config::{Config, Values};
use crate::base::files::{Lock, Stamp};
use crate::base::{Error, Result};

const DEFAULT_PROFILE: &str = "default";

pub(crate) const PROFILE_RULE: &str = "must be up to 64 letters, digits, `-` and `_`";

pub(crate) fn is_profile_name(name: &str) -> bool {
    name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

/// Settings for one call alone, by key. They beat every other source.
pub(crate) type CallSettings = BTreeMap<String, String>;

pub(crate) struct Profile {
    pub(super) settings: Arc<Settings>,
    /// The profile that the caller named for this call.
    pub(super) named: Option<String>,
    pub(super) given: CallSettings,
    /// Read at first need, and then fixed, so that a call never mixes two versions of the file.
    config: OnceLock<Result<(Stamp, Arc<Config>)>>,
}

impl Profile {
    pub(crate) fn new(settings: Arc<Settings>, named: Option<String>, given: CallSettings) -> Self {
        Self { settings, named, given, config: OnceLock::new() }
    }

    pub(crate) fn name(&self) -> Result<String> {
        let variable = self.settings.cli.env_name("profile");
        match self.named.clone().or_else(|| self.settings.host.env(&variable)) {
            Some(name) if is_profile_name(&name) => Ok(name),
            Some(_) => Err(Error::bad_argument(variable, PROFILE_RULE)),
            None => Ok(DEFAULT_PROFILE.to_owned()),
        }
    }

    /// The profile's own value, whatever the environment says.
    pub(crate) fn stored(&self, key: &str) -> Result<Option<String>> {
        let (_, config) = self.config()?;
        Ok(config.profiles.get(&self.name()?).and_then(|values| values.get(key)).cloned())
    }

    /// Like [`Profile::stored`], with the changes that have been made since the call began.
    pub(crate) fn current(&self, key: &str) -> Result<Option<String>> {
        Self::new(Arc::clone(&self.settings), self.named.clone(), CallSettings::new()).stored(key)
    }

    /// The names of all profiles that have a setting.
    pub(crate) fn known_names(&self) -> Result<Vec<String>> {
        Ok(self.config()?.1.profiles.keys().cloned().collect())
    }

    /// A profile exists once it has had a setting or a login.
    pub(crate) fn exists(&self) -> Result<bool> {
        let name = self.name()?;
        Ok(name == DEFAULT_PROFILE || self.known_names()?.contains(&name) || self.has_had_login())
    }

    /// A login in another store than the file still leaves its lock.
    pub(crate) fn has_had_login(&self) -> bool {
        self.credentials_path().is_ok_and(|path| path.exists() || Lock::path_beside(&path).exists())
    }

    pub(crate) fn credentials_path(&self) -> Result<PathBuf> {
        Ok(self.settings.credentials_dir()?.join(format!("{}.json", self.name()?)))
    }

    /// Whether a file of settings can be seen at all.
    pub(crate) fn has_file(&self) -> bool {
        self.settings.config_path().is_ok_and(|path| path.exists())
    }

    /// Tells this version of the stored settings from any other.
    pub(crate) fn stamp(&self) -> Result<Stamp> {
        Ok(self.config()?.0)
    }

    /// Changes the stored values under a lock, so that no other change is lost.
    pub(crate) async fn edit<T>(&self, change: impl FnOnce(&mut Values) -> T) -> Result<T> {
        let path = self.settings.config_path()?;
        let _lock = Lock::beside(&path).await?;
        let mut config = Config::load(&path)?;
        let result = change(config.profiles.entry(self.name()?).or_default());
        config.save(&path).map(|()| result)
    }

    fn config(&self) -> Result<&(Stamp, Arc<Config>)> {
        self.config.get_or_init(|| self.settings.config()).as_ref().map_err(Error::clone)
    }
}
