//! Changes the profile's settings, for `config` and for handlers alike.

use std::fmt::Display;

use super::Context;
use crate::base::{Error, Result};
use crate::client::headers;
use crate::host::Source;
use crate::manifest::Effect;
use crate::transport::parse_address;

/// The settings that hold a URL.
pub(crate) const ADDRESSES: &[&str] = &["base_url", "issuer"];

impl Context {
    /// Stores a setting in the profile in use, as `config set` does. It holds from the next call on,
    /// and a dry run stores nothing.
    ///
    /// The CLI must declare `key`, and the command must not be a read. A remote MCP caller is
    /// refused, and so is a local one for the framework's own settings, such as `base_url`. A policy
    /// can only be narrowed.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # async fn choose(cx: &Context) -> Result<()> {
    /// cx.save_setting("index", "books").await
    /// # }
    /// ```
    pub fn save_setting(
        &self,
        key: &str,
        value: impl Display,
    ) -> impl Future<Output = Result<()>> + Send {
        let value = value.to_string();
        async move {
            self.allow_change(key)?;
            self.store_setting(key, &value, key).await.map(drop)
        }
    }

    /// Removes a setting from the profile in use, and says whether that had it. The rules are those
    /// of [`Context::save_setting`].
    pub async fn remove_setting(&self, key: &str) -> Result<bool> {
        self.allow_change(key)?;
        self.unset_setting(key).await
    }

    /// Gives the value as it is stored. An error calls it `param`.
    pub(crate) async fn store_setting(
        &self,
        key: &str,
        value: &str,
        param: &str,
    ) -> Result<String> {
        self.check_setting(key, value, param)?;
        if let Some(rule) = self.policy_rule(key) {
            return self.narrow_policy(rule, Some(value), param).await.map(|()| value.to_owned());
        }
        self.require_permission_to_change(key)?;
        let value = if self.names_pem_file(key) {
            self.pem_path_to_store(key, value, param)?
        } else {
            value.to_owned()
        };
        // A helper is a program, so no variable can name one.
        let found = self.settings().setting(key)?.filter(|_| !key.ends_with("_helper"));
        if self.is_dry_run() {
            return Ok(value);
        }
        self.settings().edit(|profile| profile.insert(key.to_owned(), value.clone())).await?;
        let is_overridden = match found {
            Some((_, Source::EnvFile)) => true,
            Some((_, Source::Exported)) => !self.settings().is_named(),
            Some((_, Source::Call | Source::Profile)) | None => false,
        };
        if is_overridden {
            let variable = self.env_name(key);
            self.notice("overridden", format!("{variable} is set, and wins over the profile"));
        }
        Ok(value)
    }

    pub(crate) async fn unset_setting(&self, key: &str) -> Result<bool> {
        if let Some(rule) = self.policy_rule(key) {
            return self.narrow_policy(rule, None, key).await.map(|()| false);
        }
        self.require_permission_to_change(key)?;
        let is_set = self.settings().current(key)?.is_some();
        if !is_set || self.is_dry_run() {
            return Ok(is_set);
        }
        self.settings().edit(|profile| profile.remove(key).is_some()).await
    }

    fn check_setting(&self, key: &str, value: &str, param: &str) -> Result<()> {
        if value.is_empty() {
            return Err(Error::bad_argument(param, "must not be empty"));
        }
        if ADDRESSES.contains(&key) {
            let refuse = |cause| Error::invalid(format!("The {key} is invalid: {cause}"));
            parse_address(value).map_err(|cause| refuse(cause).param(param))?;
        }
        if key == self.headers_key() {
            let refuse = |complaint| Error::bad_argument(param, complaint);
            headers::parse(value, &self.app().header()).map_err(refuse)?;
        }
        Ok(())
    }

    fn allow_change(&self, key: &str) -> Result<()> {
        let cli = self.app().outline()?;
        if !cli.settings.iter().any(|setting| setting.key == key) {
            return Err(Error::contract(format!("The CLI declares no setting `{key}`")));
        }
        if self.effect() == Effect::Read {
            let message = format!("Changing the setting `{key}` goes beyond the effect `read`");
            return Err(Error::contract(message));
        }
        self.allow_local_files()?;
        // These say where credentials go, which programs run and what a caller may do.
        let is_frameworks = cli.check_argument_setting(key).is_err() || key == self.headers_key();
        if is_frameworks && self.caller().is_tool() {
            let message = format!("A tool call cannot change the setting `{key}`");
            return Err(Error::policy("access_denied", message));
        }
        // A mistyped profile must not come into being unnoticed, with the default address.
        if self.command().local { Ok(()) } else { self.require_known_profile() }
    }
}
