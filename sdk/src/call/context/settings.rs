//! A call's profile, and the API's address that follows from it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;

use url::Url;

use super::Context;
use crate::base::text::nearest;
use crate::base::{Error, Result, lock};
use crate::host::{Profile, Source};
use crate::manifest::{Manifest, Setting};
use crate::transport::parse_address;

/// The exported variables of which a call has said that it ignores them.
#[derive(Default)]
struct Ignored(Mutex<HashSet<String>>);

/// The base URL of a session's last call. The next nearly always has the same, and parsing is slow.
#[derive(Default)]
struct LastAddress(Mutex<Option<(String, Url)>>);

impl LastAddress {
    fn parse(&self, text: String) -> Result<Url, String> {
        let mut last = lock(&self.0);
        if let Some((_, url)) = last.as_ref().filter(|(known, _)| *known == text) {
            return Ok(url.clone());
        }
        let url = parse_address(&text)?;
        *last = Some((text, url.clone()));
        Ok(url)
    }
}

/// Declares a setting of the framework, once the author and the plugins have declared theirs. If
/// its variable is one of theirs, it gets a longer key.
pub(super) fn declare_yielding(cli: &mut Manifest, key: &str, description: &str) {
    let mut secrets = cli.auth.iter().flat_map(|auth| &auth.bindings);
    let is_taken = declares(cli, key) || secrets.any(|it| it.secret.eq_ignore_ascii_case(key));
    let key = if is_taken { longer(key) } else { key.to_owned() };
    cli.settings.push(Setting::new(key, description));
}

fn declares(cli: &Manifest, key: &str) -> bool {
    cli.settings.iter().any(|setting| setting.key == key)
}

fn longer(key: &str) -> String {
    format!("cli_{key}")
}

impl Context {
    /// The profile in use: `--profile`, or else its environment variable, or else the one that
    /// `profile use` has chosen, or else `default`.
    pub fn profile(&self) -> Result<String> {
        self.settings().name()
    }

    /// A setting such as `base_url`: from [its flag](crate::Cli::setting_flag), the env file, the
    /// profile that `--profile` names, its exported variable, or else the profile in use.
    pub fn setting(&self, key: &str) -> Result<Option<String>> {
        Ok(self.settings().setting(key)?.map(|(value, _)| value))
    }

    /// The folder for this CLI's own files. It may not exist yet.
    pub fn state_dir(&self) -> Result<PathBuf> {
        self.shared().settings.state_dir()
    }

    /// The API's address.
    pub fn base_url(&self) -> Result<String> {
        self.base().map(|url| url.as_str().trim_end_matches('/').to_owned())
    }

    /// The variable of the setting or secret `key`, such as `ACME_TOKEN` for `token`.
    pub(crate) fn variable(&self, key: &str) -> Option<String> {
        self.shared().settings.variable(key)
    }

    pub(crate) fn settings(&self) -> &Profile {
        &self.0.profile
    }

    /// The key that [`declare_yielding`] has given to the setting `usual`.
    pub(super) fn yielding_key(&self, usual: &str) -> String {
        let long = longer(usual);
        if declares(&self.shared().api.manifest, &long) { long } else { usual.to_owned() }
    }

    /// A setting that every request looks for. A call that is set up by variables needs no home
    /// folder that it may read.
    pub(super) fn optional_setting(&self, key: &str) -> Result<Option<(String, Source)>> {
        match self.settings().setting(key) {
            Err(_) if !self.settings().has_file() => Ok(None),
            found => found,
        }
    }

    /// Whether the profile's helper, certificate and headers serve this call. Like a login, they
    /// are only for the profile's own address.
    pub(crate) fn is_at_profiles_server(&self) -> Result<bool> {
        if self.settings().leaves_profile()? {
            return Ok(false);
        }
        match self.settings().stored("base_url")?.and_then(|url| parse_address(&url).ok()) {
            Some(own) => Ok(own.origin() == self.base()?.origin()),
            None => Ok(true),
        }
    }

    /// What a message calls the place that the value of the setting `key` has come from.
    pub(crate) fn setting_origin(&self, key: &str, source: Source) -> String {
        let flag = self.app().about.setting_flags.iter().find(|setting| setting.key == key);
        match (source, flag) {
            (Source::Call, Some(setting)) => format!("--{}", setting.flag_for(self.command())),
            (Source::Call | Source::Profile, _) => format!("setting {key}"),
            (Source::EnvFile | Source::Exported, _) => self.env_name(key),
        }
    }

    pub(crate) fn base(&self) -> Result<Url> {
        self.0.base_url.get_or_init(|| self.find_base()).clone()
    }

    fn find_base(&self) -> Result<Url> {
        // A mistyped profile must not fall back to the exported or the default address, which is
        // often production. Local commands are let through, since they are what creates a profile.
        let is_in_env_file =
            matches!(self.settings().setting("base_url")?, Some((_, Source::EnvFile)));
        if !self.command().local && !is_in_env_file {
            self.require_known_profile()?;
        }
        self.settings().require_one_address()?;
        let is_given = self.options().settings.contains_key("base_url");
        if self.settings().overrides("base_url")? {
            let rival = if is_given { "this call" } else { "the profile or env file" };
            let why = format!(
                "as are the credentials and settings that are exported with it: {rival} names \
                 another address"
            );
            self.report_ignored(&self.env_name("base_url"), &why);
        }
        let chosen = self.setting("base_url")?;
        let hint = || {
            let variable = self.env_name("base_url");
            format!("Set {variable} to an address such as https://api.example.com")
        };
        let Some(text) = chosen.or_else(|| self.shared().api.manifest.base_url.clone()) else {
            return Err(Error::config("missing_config", "No base URL is set").hint(hint()));
        };
        self.shared().slot::<LastAddress>().parse(text).map_err(|cause| {
            if is_given {
                let origin = self.setting_origin("base_url", Source::Call);
                return Error::bad_argument(origin, format!("is invalid: {cause}"));
            }
            let message = format!("The base URL is invalid: {cause}");
            Error::config("invalid_config", message).hint(hint())
        })
    }

    /// Says that an exported variable does not count, once for a call and all that it starts.
    pub(crate) fn report_ignored(&self, variable: &str, why: &str) {
        let first_call = std::iter::successors(Some(self), |cx| cx.parent()).last().unwrap_or(self);
        if lock(&first_call.slot::<Ignored>().0).insert(variable.to_owned()) {
            self.notice("ignored", format!("The exported {variable} is ignored, {why}"));
        }
    }

    pub(crate) fn require_known_profile(&self) -> Result<()> {
        if self.settings().exists()? {
            return Ok(());
        }
        Err(self.unknown_profile(&self.profile()?, self.settings().known_names()?))
    }

    /// The error for a profile that is not among the `known` ones.
    pub(crate) fn unknown_profile(
        &self,
        name: &str,
        known: impl IntoIterator<Item = String>,
    ) -> Error {
        let line = |builtin: &str, args: &str| {
            let words = self.app().registry.builtin(builtin)?;
            Some(format!("`{} {words} {args}--profile {name}`", self.app().program()))
        };
        let ways = [line("config set", "base_url URL "), line("auth login", "")];
        let ways: Vec<_> = ways.into_iter().flatten().collect();
        let similar = nearest(name, known);
        // A name that differs from another only in letter case cannot have a login of its own.
        let is_taken = similar.as_ref().is_some_and(|known| known.eq_ignore_ascii_case(name));
        let mut sentences = Vec::from_iter(similar.map(|known| format!("Did you mean `{known}`?")));
        if !ways.is_empty() && !is_taken {
            sentences.push(format!("Create it with {}", ways.join(" or ")));
        }
        let error = Error::config("missing_config", format!("There is no profile `{name}`"));
        if sentences.is_empty() { error } else { error.hint(sentences.join(" ")) }
    }
}
