//! Decides between a call's own settings, the env file, the profile and the exported variables.
//!
//! What the command line names wins over what the shell has exported. The exported settings and
//! credentials belong to the exported address, so a call that goes elsewhere uses none of them.

use url::Url;

use super::{Host, Profile};
use crate::base::{Error, Result};

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    /// The call itself, as by the setting's flag.
    Call,
    EnvFile,
    Exported,
    Profile,
}

impl Profile {
    /// The value of a setting for this call.
    pub(crate) fn setting(&self, key: &str) -> Result<Option<(String, Source)>> {
        match self.strongest(key)? {
            Some((_, Source::Exported)) if self.overrides("base_url")? => self.in_profile(key),
            Some((_, Source::EnvFile)) if self.leaves_env_file() => self.in_profile(key),
            found => Ok(found),
        }
    }

    /// Like [`Profile::setting`], for a secret, which no profile holds as a setting.
    pub(crate) fn secret_variable(&self, key: &str) -> Result<Option<(String, Source)>> {
        match self.variable(key) {
            Some((_, Source::Exported)) if self.overrides("base_url")? => Ok(None),
            Some((_, Source::EnvFile)) if self.leaves_env_file() => Ok(None),
            found => Ok(found),
        }
    }

    /// Whether `key` is exported, and what was named gives it another value.
    pub(crate) fn overrides(&self, key: &str) -> Result<bool> {
        let Some(exported) = self.settings.exported(key) else {
            return Ok(false);
        };
        Ok(self.strongest(key)?.is_none_or(|(value, _)| !is_same(&value, &exported)))
    }

    /// Whether the call's own address is on another server than the one that the profile stands
    /// for. Nothing secret of the profile's may then go with it.
    pub(crate) fn leaves_profile(&self) -> Result<bool> {
        let Some(given) = self.given.get("base_url") else { return Ok(false) };
        let own = self
            .stored("base_url")?
            .or_else(|| self.variable("base_url").map(|(address, _)| address))
            .or_else(|| self.settings.cli.base_url.clone());
        Ok(own.is_some_and(|own| !is_same_origin(&own, given)))
    }

    /// The same for an env file that has an address.
    fn leaves_env_file(&self) -> bool {
        let Some(given) = self.given.get("base_url") else { return false };
        matches!(self.variable("base_url"), Some((own, Source::EnvFile)) if !is_same_origin(&own, given))
    }

    /// Whether the caller chose the profile, by the flag or by a variable.
    pub(crate) fn is_chosen(&self) -> bool {
        self.named.is_some() || self.variable("profile").is_some()
    }

    /// Whether the profile was chosen by the flag or the env file, and so wins over what is exported.
    pub(crate) fn is_named(&self) -> bool {
        self.named.is_some() || matches!(self.variable("profile"), Some((_, Source::EnvFile)))
    }

    /// Refuses a profile and an address that disagree if both are named, or both are exported.
    /// Either could be the one that is meant, and the other could be production.
    pub(crate) fn require_one_address(&self) -> Result<()> {
        if self.given.contains_key("base_url") {
            return Ok(());
        }
        let Some((address, source)) = self.variable("base_url") else { return Ok(()) };
        let is_tie = self.is_chosen() && self.is_named() == (source == Source::EnvFile);
        if !is_tie || self.stored("base_url")?.is_none_or(|own| is_same(&own, &address)) {
            return Ok(());
        }
        let name = self.name()?;
        let variable = self.settings.cli.env_name("base_url");
        let message = format!("The profile `{name}` and {variable} name different addresses");
        let hint = if source == Source::EnvFile {
            "Leave out the profile, or the address in the env file".to_owned()
        } else {
            format!("Pass `--profile {name}`, or unset {}", self.settings.cli.env_name("profile"))
        };
        Err(Error::config("invalid_config", message).hint(hint))
    }

    /// The value that wins if `key` is judged by itself.
    fn strongest(&self, key: &str) -> Result<Option<(String, Source)>> {
        if let Some(value) = self.given.get(key) {
            return Ok(Some((value.clone(), Source::Call)));
        }
        match self.variable(key) {
            Some(exported @ (_, Source::Exported)) if self.is_named() => {
                Ok(self.in_profile(key)?.or(Some(exported)))
            }
            Some(variable) => Ok(Some(variable)),
            None => self.in_profile(key),
        }
    }

    fn variable(&self, key: &str) -> Option<(String, Source)> {
        let value = self.settings.variable(key)?;
        let file = &self.settings.host.env_file;
        let is_in_file = !file.is_empty() && file.contains_key(&self.settings.cli.env_name(key));
        Some((value, if is_in_file { Source::EnvFile } else { Source::Exported }))
    }

    fn in_profile(&self, key: &str) -> Result<Option<(String, Source)>> {
        Ok(self.stored(key)?.map(|value| (value, Source::Profile)))
    }
}

impl Host {
    /// Like [`Profile::secret_variable`], for a service whose address is in the variable `address`.
    pub(crate) fn env_for(&self, name: &str, address: &str) -> Option<String> {
        let goes_elsewhere = self
            .exported(address)
            .is_some_and(|exported| self.env(address).is_none_or(|it| !is_same(&it, &exported)));
        self.env(name).filter(|_| !goes_elsewhere || self.env_file.contains_key(name))
    }
}

/// Two spellings of one URL are the same.
pub(super) fn is_same(one: &str, other: &str) -> bool {
    let normal = |text: &str| Url::parse(text).map_or_else(|_| text.to_owned(), String::from);
    one == other || normal(one).trim_end_matches('/') == normal(other).trim_end_matches('/')
}

pub(super) fn is_same_origin(one: &str, other: &str) -> bool {
    matches!((Url::parse(one), Url::parse(other)), (Ok(one), Ok(other)) if one.origin() == other.origin())
}
