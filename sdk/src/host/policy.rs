//! Reads the policy from all its sources, and keeps `policy.json`. That is a released format.
//!
//! Unlike other settings, no source wins over another. Each is a layer that a call must pass, so
//! adding one can only narrow what is allowed.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::config::Config;
use super::precedence::{is_same, is_same_origin};
use super::{Host, Profile, Settings, Source};
use crate::base::files::{self, Access, Lock};
use crate::base::stored::{from_stored, to_stored};
use crate::base::{Error, Result};
use crate::manifest::Manifest;

const FILE: &str = "policy.json";
/// Holds the key that signs tokens under a policy.
const KEY_FILE: &str = "policy.key";

/// One of the three settings of a policy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    ReadOnly,
    Allow,
    Deny,
}

impl Rule {
    pub(crate) const ALL: [Self; 3] = [Self::ReadOnly, Self::Allow, Self::Deny];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::Allow => "allow",
            Self::Deny => "deny",
        }
    }

    /// The key beside an author's own setting with its name. It works in every CLI.
    fn long_key(self) -> &'static str {
        match self {
            Self::ReadOnly => "cli_read_only",
            Self::Allow => "cli_allow",
            Self::Deny => "cli_deny",
        }
    }

    /// Its keys in `cli`, which declares the long one only if the usual one is its author's.
    pub(crate) fn keys(self, cli: &Manifest) -> impl Iterator<Item = &'static str> + use<> {
        let has_yielded = cli.settings.iter().any(|setting| setting.key == self.long_key());
        let usual = (!has_yielded).then_some(self.name());
        usual.into_iter().chain([self.long_key()])
    }

    pub(crate) fn with_key(key: &str, cli: &Manifest) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.keys(cli).any(|own| own == key))
    }
}

/// What one source says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
// A mistyped key must not leave the policy open.
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rules {
    /// [`to_stored`] writes it.
    #[serde(rename = "format", skip_serializing, deserialize_with = "ignore")]
    _format: (),
    pub(crate) read_only: bool,
    /// An empty list allows nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) allow: Option<Vec<String>>,
    pub(crate) deny: Vec<String>,
}

fn ignore<'de, D: serde::Deserializer<'de>>(value: D) -> Result<(), D::Error> {
    serde::de::IgnoredAny::deserialize(value).map(drop)
}

impl Rules {
    /// Sets `rule` from a setting's text. The error continues a sentence about that text.
    pub(crate) fn set(&mut self, rule: Rule, text: &str) -> Result<(), &'static str> {
        match rule {
            Rule::ReadOnly => self.read_only = truth(text).ok_or("must be true or false")?,
            Rule::Allow => self.allow = Some(patterns(text)?),
            Rule::Deny => self.deny = patterns(text)?,
        }
        Ok(())
    }

    /// The value of `rule` as a setting, if it is set.
    pub(crate) fn text(&self, rule: Rule) -> Option<String> {
        match rule {
            Rule::ReadOnly => self.read_only.then(|| "true".to_owned()),
            Rule::Allow => self.allow.as_ref().map(|patterns| patterns.join(",")),
            Rule::Deny => (!self.deny.is_empty()).then(|| self.deny.join(",")),
        }
    }

    pub(crate) fn has_patterns(&self) -> bool {
        self.allow.is_some() || !self.deny.is_empty()
    }

    fn load(path: &Path) -> Result<Self> {
        if let Err(error) = path.symlink_metadata() {
            let is_absent = matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
            // A call that is set up by variables needs no home folder that it may read.
            if is_absent || path.parent().is_none_or(|folder| !folder.exists()) {
                return Ok(Self::default());
            }
        }
        let parsed = match files::read(path) {
            Ok(Some(text)) => from_stored::<Self>(&text),
            Ok(None) => Err("it is a link to nothing".to_owned()),
            Err(cause) => Err(cause.to_string()),
        };
        parsed.and_then(Self::tidied).map_err(|cause| {
            unusable(format!("Cannot use the policy in {}: {cause}", path.display()))
        })
    }

    fn tidied(mut self) -> Result<Self, String> {
        for list in self.allow.iter_mut().chain([&mut self.deny]) {
            *list = patterns(&list.join(",")).map_err(|complaint| format!("a list {complaint}"))?;
        }
        Ok(self)
    }
}

pub(crate) fn truth(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// In lower case and with single spaces, as the names of commands are.
fn patterns(text: &str) -> Result<Vec<String>, &'static str> {
    // With quotes, brackets or another separator in it, a pattern would quietly deny nothing.
    if !text.chars().all(|c| c.is_alphanumeric() || c.is_whitespace() || "*,-_.".contains(c)) {
        return Err("must be names of commands, with `*` for anything and commas between them");
    }
    let tidy = |pattern: &str| agent_cli_codegen::text::one_line(pattern).to_lowercase();
    Ok(text.split([',', '\n']).map(tidy).filter(|pattern| !pattern.is_empty()).collect())
}

fn unusable(message: String) -> Error {
    Error::policy("invalid_policy", message)
        .hint("Nothing runs until it is repaired. Ask whoever set the policy")
}

/// A source that restricts something.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub(crate) rules: Rules,
    pub(crate) source: Source,
    /// Where it is stored, to follow "in".
    pub(crate) place: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Policy {
    /// Those of files, the process, an env file and the call, in that order.
    pub(crate) layers: Vec<Layer>,
}

impl Policy {
    fn add(&mut self, layer: Layer) {
        if layer.rules != Rules::default() {
            self.layers.push(layer);
        }
    }

    /// Adds what `find` has for the rules' keys. `place` says where the keys that it has are.
    fn add_settings(
        &mut self,
        cli: &Manifest,
        source: Source,
        find: impl Fn(&str) -> Option<String>,
        place: impl Fn(&[&str]) -> String,
    ) -> Result<()> {
        // The long keys are a layer of their own, so that neither spelling replaces the other.
        for spelling in 0..2 {
            let mut rules = Rules::default();
            let mut found = Vec::new();
            for rule in Rule::ALL {
                let Some(key) = rule.keys(cli).nth(spelling) else { continue };
                let Some(text) = find(key).filter(|text| !text.is_empty()) else { continue };
                rules.set(rule, &text).map_err(|complaint| {
                    unusable(format!("`{}` in {} {complaint}", rule.name(), place(&[key])))
                })?;
                found.push(key);
            }
            if !found.is_empty() {
                self.add(Layer { rules, source, place: place(&found) });
            }
        }
        Ok(())
    }

    fn add_folder(&mut self, settings: &Settings, config: Option<&Config>) -> Result<()> {
        let Ok(folder) = settings.state_dir() else { return Ok(()) };
        let path = folder.join(FILE);
        let place = path.display().to_string();
        self.add(Layer { rules: Rules::load(&path)?, source: Source::Profile, place });
        // No command stores a rule in a profile, but a user may well write one there. If that file
        // cannot be read, no request can be made either.
        let Some(config) = config else { return Ok(()) };
        for (name, values) in &config.profiles {
            let path = || folder.join("config.json");
            let place = |_: &[&str]| format!("the profile `{name}` of {}", path().display());
            self.add_settings(
                &settings.cli,
                Source::Profile,
                |key| values.get(key).cloned(),
                place,
            )?;
        }
        Ok(())
    }
}

impl Profile {
    /// The policy as it is now. It is the same for every profile.
    pub(crate) fn policy(&self) -> Result<Policy> {
        let Settings { host, cli, .. } = &*self.settings;
        let variables = |keys: &[&str]| {
            keys.iter().map(|key| cli.env_name(key)).collect::<Vec<_>>().join(" and ")
        };
        let mut policy = Policy::default();
        for settings in self.state_folders() {
            let is_own = Arc::ptr_eq(&settings, &self.settings);
            let read = if is_own { self.config().cloned() } else { settings.config() };
            policy.add_folder(&settings, read.ok().map(|(_, config)| config).as_deref())?;
        }
        let exported = |key: &str| self.settings.exported(key);
        policy.add_settings(cli, Source::Exported, exported, variables)?;
        if !host.env_file.is_empty() {
            let in_file = |key: &str| host.env_file.get(&cli.env_name(key)).cloned();
            let place = |keys: &[&str]| format!("the env file's {}", variables(keys));
            policy.add_settings(cli, Source::EnvFile, in_file, place)?;
        }
        if !self.given.is_empty() {
            let given = |key: &str| self.given.get(key).cloned();
            policy.add_settings(cli, Source::Call, given, |_| "this call's settings".to_owned())?;
        }
        Ok(policy)
    }

    /// Changes the stored rules under a lock. `change` is also told where they are.
    pub(crate) async fn edit_policy(
        &self,
        is_dry_run: bool,
        change: impl FnOnce(&mut Rules, &Path) -> Result<()>,
    ) -> Result<()> {
        let path = self.settings.state_dir()?.join(FILE);
        if is_dry_run {
            return change(&mut Rules::load(&path)?, &path);
        }
        let _lock = Lock::beside(&path).await?;
        let before = Rules::load(&path)?;
        let mut rules = before.clone();
        change(&mut rules, &path)?;
        if rules == before {
            return Ok(());
        }
        files::replace(&path, to_stored(&rules)?.as_bytes(), Access::Private)
    }

    pub(crate) fn policy_key_path(&self) -> Option<PathBuf> {
        Some(self.state_folders().first()?.state_dir().ok()?.join(KEY_FILE))
    }

    /// The files and folders by which a policy holds, and the record of what was done under it.
    pub(crate) fn guarded_paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for settings in self.state_folders() {
            let Ok(folder) = settings.state_dir() else { continue };
            paths.extend([FILE, KEY_FILE, "config.json", "audit.jsonl"].map(|it| folder.join(it)));
            paths.extend(settings.credentials_dir());
        }
        paths
    }

    /// The call or its env file, if that names another path on the server that it would use anyway.
    /// The credential would follow, and each command would then reach another endpoint.
    pub(crate) fn moved_base_path(&self) -> Result<Option<Source>> {
        let Some((named, source @ (Source::Call | Source::EnvFile))) = self.setting("base_url")?
        else {
            return Ok(None);
        };
        let exported = self.settings.exported("base_url");
        let usual = [self.stored("base_url")?, exported, self.settings.cli.base_url.clone()];
        let mut on_server = usual.iter().flatten().filter(|it| is_same_origin(it, &named));
        let is_moved =
            on_server.clone().next().is_some() && !on_server.any(|it| is_same(it, &named));
        Ok(is_moved.then_some(source))
    }

    /// The settings of the usual state folder, and of the one that an env file has moved it to.
    fn state_folders(&self) -> Vec<Arc<Settings>> {
        let own = Arc::clone(&self.settings);
        if own.host.env_file.is_empty() {
            return vec![own];
        }
        let host = Host { env_file: Default::default(), ..Host::clone(&own.host) };
        let usual = Settings::new(Arc::new(host), Arc::clone(&own.cli), own.folders.clone());
        if usual.state_dir().ok() == own.state_dir().ok() {
            return vec![own];
        }
        vec![Arc::new(usual), own]
    }
}
