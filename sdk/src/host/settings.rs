//! Settings, from the environment and then from the profile.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::base::files::{self, Access, Lock};
use crate::base::stored::{from_stored, to_stored};
use crate::base::{Error, Result};
use crate::call::Context;
use crate::call::options::{PROFILE_RULE, is_profile_name};

const DEFAULT_PROFILE: &str = "default";

pub(crate) type Profile = BTreeMap<String, String>;

/// `config.json`.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Config {
    #[serde(default)]
    profiles: BTreeMap<String, Profile>,
    /// Kept as it is, in case a user or a later release put it there.
    #[serde(flatten)]
    other: serde_json::Map<String, serde_json::Value>,
}

impl Context {
    /// The profile in use: `--profile`, or else its environment variable, or else `default`.
    pub fn profile(&self) -> Result<String> {
        let variable = self.env_name("profile");
        match self.options().profile.clone().or_else(|| self.env(&variable)) {
            Some(name) if is_profile_name(&name) => Ok(name),
            Some(_) => Err(Error::invalid(format!("{variable} {PROFILE_RULE}")).param(variable)),
            None => Ok(DEFAULT_PROFILE.to_owned()),
        }
    }

    /// A setting such as `base_url`: its environment variable, or else the profile's value.
    pub fn setting(&self, key: &str) -> Result<Option<String>> {
        self.env(&self.env_name(key)).map_or_else(|| in_profile(self, key), |value| Ok(Some(value)))
    }
}

/// The profile's own value, whatever the environment says.
pub(crate) fn in_profile(cx: &Context, key: &str) -> Result<Option<String>> {
    Ok(cached(cx)?.profiles.remove(&cx.profile()?).and_then(|mut profile| profile.remove(key)))
}

fn profile_names(cx: &Context) -> Result<Vec<String>> {
    Ok(cached(cx)?.profiles.into_keys().collect())
}

/// A mistyped profile must not fall back to the default address, which is often production. Local
/// commands are let through, since they are what creates a profile.
pub(crate) fn require_known_profile(cx: &Context) -> Result<()> {
    if cx.command().local { Ok(()) } else { check_profile(cx) }
}

/// A profile exists once it has had a setting or a login. A login in another store than
/// the file still leaves its lock.
pub(crate) fn check_profile(cx: &Context) -> Result<()> {
    let name = cx.profile()?;
    let has_login = || {
        cx.credentials_dir().is_ok_and(|folder| {
            ["json", "lock"].iter().any(|ending| folder.join(format!("{name}.{ending}")).exists())
        })
    };
    if name == DEFAULT_PROFILE || profile_names(cx)?.contains(&name) || has_login() {
        return Ok(());
    }
    let hint =
        match (crate::base::error::nearest(&name, profile_names(cx)?), cx.builtin("config set")) {
            (Some(known), _) => format!("Did you mean `{known}`?"),
            (None, Some(set)) => format!("Create it by logging in, or with `{set} base_url URL`"),
            (None, None) => "Create it by logging in".to_owned(),
        };
    Err(Error::config("missing_config", format!("There is no profile `{name}`")).hint(hint))
}

/// Changes the profile in use, under a lock, so that no other change is lost.
pub(crate) async fn edit<T>(cx: &Context, change: impl FnOnce(&mut Profile) -> T) -> Result<T> {
    let path = path(cx)?;
    let _lock = Lock::beside(&path).await?;
    let mut config = load(cx)?;
    // The frame writes it.
    config.other.shift_remove("format");
    let result = change(config.profiles.entry(cx.profile()?).or_default());
    files::replace(&path, to_stored(&config)?.as_bytes(), Access::Private).map(|()| result)
}

fn path(cx: &Context) -> Result<PathBuf> {
    Ok(cx.state_dir()?.join("config.json"))
}

fn cached(cx: &Context) -> Result<Config> {
    cx.slot::<OnceLock<Result<Config>>>().get_or_init(|| load(cx)).clone()
}

fn load(cx: &Context) -> Result<Config> {
    // No home means no settings.
    let Ok(path) = path(cx) else { return Ok(Config::default()) };
    let parsed = match files::read(&path) {
        Ok(text) => text.map_or_else(|| Ok(Config::default()), |text| from_stored(&text)),
        Err(cause) => Err(cause.to_string()),
    };
    parsed.map_err(|cause| {
        Error::config("invalid_config", format!("Cannot use {}: {cause}", path.display()))
            .hint("Repair or delete that file")
    })
}
