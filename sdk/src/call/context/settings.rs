//! A call's profile, and the API's address that follows from it.

use std::path::PathBuf;

use url::Url;

use super::Context;
use crate::base::text::nearest;
use crate::base::{Error, Result};
use crate::host::Profile;
use crate::transport::parse_address;

impl Context {
    /// The profile in use: `--profile`, or else its environment variable, or else `default`.
    pub fn profile(&self) -> Result<String> {
        self.settings().name()
    }

    /// A setting such as `base_url`: its environment variable, or else the profile's value.
    pub fn setting(&self, key: &str) -> Result<Option<String>> {
        self.settings().setting(key)
    }

    /// The folder for this CLI's own files. It may not exist yet.
    pub fn state_dir(&self) -> Result<PathBuf> {
        self.shared().settings.state_dir()
    }

    /// The API's address.
    pub fn base_url(&self) -> Result<String> {
        self.base().map(|url| url.as_str().trim_end_matches('/').to_owned())
    }

    pub(crate) fn settings(&self) -> &Profile {
        &self.0.profile
    }

    pub(crate) fn base(&self) -> Result<Url> {
        self.0.base_url.get_or_init(|| self.find_base()).clone()
    }

    fn find_base(&self) -> Result<Url> {
        let chosen = self.setting("base_url")?;
        // A mistyped profile must not fall back to the default address, which is often production.
        // Local commands are let through, since they are what creates a profile.
        if chosen.is_none() && !self.command().local {
            self.require_known_profile()?;
        }
        let hint = || {
            let variable = self.env_name("base_url");
            format!("Set {variable} to an address such as https://api.example.com")
        };
        let Some(text) = chosen.or_else(|| self.shared().api.manifest.base_url.clone()) else {
            return Err(Error::config("missing_config", "No base URL is set").hint(hint()));
        };
        parse_address(&text).map_err(|cause| {
            let message = format!("The base URL is invalid: {cause}");
            Error::config("invalid_config", message).hint(hint())
        })
    }

    pub(crate) fn require_known_profile(&self) -> Result<()> {
        if self.settings().exists()? {
            return Ok(());
        }
        let name = self.profile()?;
        let similar = nearest(&name, self.settings().known_names()?);
        let hint = match (similar, self.builtin("config set")) {
            (Some(known), _) => format!("Did you mean `{known}`?"),
            (None, Some(set)) => format!("Create it by logging in, or with `{set} base_url URL`"),
            (None, None) => "Create it by logging in".to_owned(),
        };
        Err(Error::config("missing_config", format!("There is no profile `{name}`")).hint(hint))
    }
}
