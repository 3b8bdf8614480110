//! The profile of one call: its name, and what is stored for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Settings;
use super::config::{Config, Values};
use crate::base::files::{Lock, Stamp};
use crate::base::{Error, Result, blocking};

const DEFAULT_PROFILE: &str = "default";
/// Follows a profile's name in that of its file, where it would be a device's. No profile has it.
const NOT_A_DEVICE: &str = "+";

pub(crate) const PROFILE_RULE: &str = "must be up to 64 letters, digits, `-` and `_`";

pub(crate) fn is_profile_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

/// Settings for one call alone, by key. They beat every other source.
pub(crate) type CallSettings = BTreeMap<String, String>;

/// What has made a profile the one in use.
#[derive(Clone, Copy)]
pub(crate) enum ChosenBy {
    Flag,
    Variable,
    /// `profile use`.
    Stored,
    /// Nothing names another.
    Default,
}

pub(crate) struct Profile {
    pub(super) settings: Arc<Settings>,
    /// The profile that the caller named for this call.
    pub(super) named: Option<String>,
    pub(super) given: CallSettings,
    /// Read at first need, and then fixed, so that a call never mixes two versions of the file.
    config: OnceLock<Result<(Stamp, Arc<Config>)>>,
    name: OnceLock<Result<String>>,
    namesake: OnceLock<Option<String>>,
}

impl Profile {
    pub(crate) fn new(settings: Arc<Settings>, named: Option<String>, given: CallSettings) -> Self {
        Self {
            settings,
            named,
            given,
            config: OnceLock::new(),
            name: OnceLock::new(),
            namesake: OnceLock::new(),
        }
    }

    /// The profile that a call with only `--profile name` would have.
    pub(crate) fn other(&self, name: &str) -> Self {
        let named = Some(name.to_owned());
        let other = Self::new(Arc::clone(&self.settings), named, CallSettings::new());
        Self { config: self.config.clone(), ..other }
    }

    pub(crate) fn name(&self) -> Result<String> {
        self.name.get_or_init(|| Ok(self.choice()?.0)).clone()
    }

    /// The name that the flag or the variable gives. No file is read for it.
    pub(crate) fn callers_choice(&self) -> Result<Option<(String, ChosenBy)>> {
        if let Some(name) = &self.named {
            return Ok(Some((name.clone(), ChosenBy::Flag)));
        }
        match self.settings.variable("profile") {
            Some(name) if is_profile_name(&name) => Ok(Some((name, ChosenBy::Variable))),
            Some(_) => {
                Err(Error::bad_argument(self.settings.cli.env_name("profile"), PROFILE_RULE))
            }
            None => Ok(None),
        }
    }

    /// The name, and what has chosen it.
    pub(crate) fn choice(&self) -> Result<(String, ChosenBy)> {
        if let Some(choice) = self.callers_choice()? {
            return Ok(choice);
        }
        match self.stored_default()? {
            Some(name) if is_profile_name(name) => Ok((name.to_owned(), ChosenBy::Stored)),
            Some(_) => {
                let path = self.settings.config_path()?;
                let message = format!("`default_profile` in {} {PROFILE_RULE}", path.display());
                Err(Error::config("invalid_config", message).hint("Correct or remove that key"))
            }
            None => Ok((DEFAULT_PROFILE.to_owned(), ChosenBy::Default)),
        }
    }

    fn stored_default(&self) -> Result<Option<&str>> {
        if self.settings.host.is_tenant {
            return Ok(None);
        }
        if let Some(fixed) = self.settings.default_profile.get() {
            return Ok(fixed.as_deref());
        }
        let name = match self.config() {
            Ok((_, config)) => config.default_profile().map(str::to_owned),
            // A call that is set up by variables needs no home folder that it may read.
            Err(_) if !self.has_file() => None,
            Err(error) => return Err(error),
        };
        Ok(self.settings.default_profile.get_or_init(|| name).as_deref())
    }

    /// Has later runs use this profile unless they name another.
    pub(crate) async fn make_default(&self) -> Result<()> {
        let name = Some(self.name()?).filter(|name| name != DEFAULT_PROFILE);
        self.edit_config(|config| config.set_default_profile(name.as_deref())).await
    }

    /// The profile's own value, whatever the environment says.
    pub(crate) fn stored(&self, key: &str) -> Result<Option<String>> {
        if self.settings.host.is_tenant {
            return Ok(None);
        }
        let (_, config) = self.config()?;
        Ok(config.profiles.get(&self.name()?).and_then(|values| values.get(key)).cloned())
    }

    /// The value of each profile that has one.
    pub(crate) fn stored_in_any(&self, key: &str) -> Result<Vec<String>> {
        let (_, config) = self.config()?;
        Ok(config.profiles.values().filter_map(|values| values.get(key)).cloned().collect())
    }

    /// Like [`Profile::stored`], with the changes that have been made since the call began.
    pub(crate) fn current(&self, key: &str) -> Result<Option<String>> {
        Self::new(Arc::clone(&self.settings), self.named.clone(), CallSettings::new()).stored(key)
    }

    /// The names of all profiles that [exist](Profile::exists).
    pub(crate) fn known_names(&self) -> Result<BTreeSet<String>> {
        let mut names: BTreeSet<_> = self.config()?.1.profiles.keys().cloned().collect();
        names.insert(DEFAULT_PROFILE.to_owned());
        if let Ok(folder) = self.settings.credentials_dir() {
            names.extend(blocking(|| names_with_login(&folder)));
        }
        names.retain(|name| is_profile_name(name));
        Ok(names)
    }

    /// A profile exists once it has had a setting or a login.
    pub(crate) fn exists(&self) -> Result<bool> {
        let name = self.name()?;
        Ok(name == DEFAULT_PROFILE
            || self.config()?.1.profiles.contains_key(&name)
            || self.has_had_login())
    }

    /// A login in another store than the file still leaves its lock.
    pub(crate) fn has_had_login(&self) -> bool {
        self.credentials_path().is_ok_and(|path| path.exists() || Lock::path_beside(&path).exists())
    }

    pub(crate) fn credentials_path(&self) -> Result<PathBuf> {
        let path = self.credentials_path_to_watch()?;
        if let Some(other) = self.namesake() {
            let name = self.name()?;
            let message = format!(
                "The profile `{name}` cannot have a login, as `{other}` differs from it only in case"
            );
            let hint = format!("Pass `--profile {other}`, or choose another name");
            return Err(Error::config("invalid_config", message).hint(hint));
        }
        Ok(path)
    }

    /// The same without the search for a namesake, which each call of a session would repeat.
    pub(crate) fn credentials_path_to_watch(&self) -> Result<PathBuf> {
        self.refuse_tenant()?;
        Ok(self.settings.credentials_dir()?.join(login_file(&self.name()?, cfg!(windows))))
    }

    /// The profile that has had a login under this name in another case, unless this one has too.
    ///
    /// Many disks, and Windows' keychain, take `Prod` for `prod`. So of such names only the first
    /// to log in may have a login. That holds everywhere, since home folders get copied.
    pub(crate) fn namesake(&self) -> Option<&str> {
        let find = || {
            let name = self.name().ok()?;
            let others = names_with_login(&self.settings.credentials_dir().ok()?);
            if others.contains(&name) {
                return None;
            }
            others.into_iter().find(|other| other.eq_ignore_ascii_case(&name))
        };
        self.namesake.get_or_init(find).as_deref()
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
        let name = self.name()?;
        self.edit_config(|config| change(config.profiles.entry(name).or_default())).await
    }

    async fn edit_config<T>(&self, change: impl FnOnce(&mut Config) -> T) -> Result<T> {
        self.refuse_tenant()?;
        let path = self.settings.config_path()?;
        let _lock = Lock::beside(&path).await?;
        let mut config = Config::load(&path)?;
        let result = change(&mut config);
        config.save(&path).map(|()| result)
    }

    fn refuse_tenant(&self) -> Result<()> {
        if self.settings.host.is_tenant {
            let message = "A client with its own token has no profile on this machine";
            return Err(Error::policy("access_denied", message));
        }
        Ok(())
    }

    pub(super) fn config(&self) -> Result<&(Stamp, Arc<Config>)> {
        self.config.get_or_init(|| self.settings.config()).as_ref().map_err(Error::clone)
    }
}

/// The profiles that have had a login, spelled as their files in `folder` are.
fn names_with_login(folder: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let file = file.file_name().to_string_lossy().into_owned();
        let name = file.strip_suffix(".json").or(file.strip_suffix(".lock"));
        names.extend(name.map(|name| name.trim_end_matches(NOT_A_DEVICE).to_owned()));
    }
    names
}

/// Windows takes `nul.json` for the null device, and `con.json` for the console.
fn login_file(profile: &str, is_windows: bool) -> String {
    let is_device = is_windows
        && matches!(
            profile.to_ascii_lowercase().as_bytes(),
            b"aux"
                | b"con"
                | b"nul"
                | b"prn"
                | [b'c', b'o', b'm', b'0'..=b'9']
                | [b'l', b'p', b't', b'0'..=b'9']
        );
    format!("{profile}{}.json", if is_device { NOT_A_DEVICE } else { "" })
}

#[cfg(test)]
mod tests {
    use super::login_file;

    #[test]
    fn only_a_device_of_windows_gets_another_file_name() {
        let files = ["con", "NUL", "Com1", "com10", "console"].map(|it| login_file(it, true));
        assert_eq!(files, ["con+.json", "NUL+.json", "Com1+.json", "com10.json", "console.json"]);
        assert_eq!(login_file("con", false), "con.json");
    }
}
