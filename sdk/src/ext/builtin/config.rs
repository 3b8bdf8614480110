//! `config`: the settings of the profile in use.

use crate::base::secrets::REDACTED;
use crate::base::text::nearest;
use crate::base::{Error, Result};
use crate::call::context::certificate::is_pem_content;
use crate::call::context::saving::ADDRESSES;
use crate::call::{Commands, Context, Run};
use crate::client::headers;
use crate::host;
use crate::transport::parse_address;
use crate::{command, commands, model};

pub(super) fn commands() -> Commands {
    commands![Get, Set, Unset, List]
}

#[model]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SettingSource")]
pub(super) enum Source {
    Flag,
    Environment,
    Profile,
    Policy,
    Default,
    Unset,
}

/// A setting as it applies now.
#[model]
#[schemars(rename = "SettingValue")]
pub(super) struct Entry {
    pub(super) key: String,
    pub(super) value: Option<String>,
    pub(super) source: Source,
    description: String,
}

pub(super) fn entries(cx: &Context) -> Result<Vec<Entry>> {
    let manifest = cx.app().outline()?;
    let entry = |setting: &crate::manifest::Setting| {
        let key = setting.key.clone();
        let (value, source) = value_of(cx, &key)?;
        let value = match value {
            Some(url) if ADDRESSES.contains(&key.as_str()) => Some(without_password(url)),
            Some(text) if cx.names_pem_file(&key) && is_pem_content(&text) => {
                Some(REDACTED.to_owned())
            }
            Some(lines) if key == cx.headers_key() => Some(without_secrets(&lines)),
            other => other,
        };
        Ok(Entry { key, value, source, description: setting.description.clone() })
    };
    manifest.settings.iter().map(entry).collect()
}

/// A URL with a password is refused when it is used, but that must not show before then.
pub(super) fn without_password(url: String) -> String {
    if url.contains('@') && parse_address(&url).is_err() { REDACTED.to_owned() } else { url }
}

fn without_secrets(header_lines: &str) -> String {
    let shown = header_lines.lines().map(|line| match headers::secret_name(line) {
        Some(name) => format!("{name}: {REDACTED}"),
        None => line.to_owned(),
    });
    shown.collect::<Vec<_>>().join("\n")
}

fn value_of(cx: &Context, key: &str) -> Result<(Option<String>, Source)> {
    if let Some(rule) = cx.policy_rule(key) {
        return value_of_rule(cx, rule);
    }
    // A helper is a program, so only the profile can name one.
    let found = if key.ends_with("_helper") {
        cx.settings().stored(key)?.map(|value| (value, host::Source::Profile))
    } else {
        cx.settings().setting(key)?
    };
    let default = cx.app().about.base_url.clone().filter(|_| key == "base_url");
    Ok(match (found, default) {
        (Some((value, host::Source::Profile)), _) => (Some(value), Source::Profile),
        (Some((value, host::Source::Call)), _) => (Some(value), Source::Flag),
        (Some((value, _)), _) => (Some(value), Source::Environment),
        (None, Some(value)) => (Some(value), Source::Default),
        (None, None) => (None, Source::Unset),
    })
}

/// Every source of a rule holds, so all are shown, under the name of the most lasting.
fn value_of_rule(cx: &Context, rule: host::Rule) -> Result<(Option<String>, Source)> {
    let policy = cx.settings().policy()?;
    let mut layers = policy.layers.iter().filter(|layer| layer.rules.text(rule).is_some());
    let mut values: Vec<_> = layers.clone().filter_map(|layer| layer.rules.text(rule)).collect();
    values.dedup();
    let source = match layers.next().map(|layer| layer.source) {
        None => return Ok((None, Source::Unset)),
        Some(host::Source::Profile) => Source::Policy,
        Some(host::Source::Call) => Source::Flag,
        Some(host::Source::EnvFile | host::Source::Exported) => Source::Environment,
    };
    Ok((Some(values.join(" and ")), source))
}

fn entry(cx: &Context, key: &str) -> Result<Entry> {
    let key = key.replace('-', "_").to_ascii_lowercase();
    let mut entries = entries(cx)?;
    if let Some(index) = entries.iter().position(|entry| entry.key == key) {
        return Ok(entries.swap_remove(index));
    }
    let is_secret = ["token", "secret", "key", "password"].iter().any(|word| key.ends_with(word));
    let hint = match cx.builtin("auth login").filter(|_| is_secret) {
        Some(login) => format!(
            "A credential does not belong on a command line; pipe it to `{login} --with-token`"
        ),
        None => {
            let keys: Vec<_> = entries.iter().map(|it| &*it.key).collect();
            match nearest(&key, &keys) {
                Some(similar) => format!("Did you mean `{similar}`?"),
                None => format!("Choose one of: {}", keys.join(", ")),
            }
        }
    };
    Err(Error::invalid(format!("There is no setting `{key}`")).hint(hint).param("KEY"))
}

/// Show a setting, and where it comes from.
#[command(effect = "read", local)]
struct Get {
    /// The setting.
    #[arg(positional)]
    key: String,
}

impl Run for Get {
    type Output = Entry;

    async fn run(self, cx: &Context) -> Result<Entry> {
        entry(cx, &self.key)
    }
}

/// Store a setting in the profile.
#[command(local, text = stored, example = "base_url https://staging.example.com --profile staging")]
struct Set {
    /// The setting.
    #[arg(positional)]
    key: String,
    /// Its new value.
    #[arg(positional, min_length = 1, sensitive)]
    value: String,
}

impl Run for Set {
    type Output = Entry;

    async fn run(self, cx: &Context) -> Result<Entry> {
        let before = entry(cx, &self.key)?;
        let value = cx.store_setting(&before.key, &self.value, "VALUE").await?;
        if cx.policy_rule(&before.key).is_some() {
            return entry(cx, &before.key);
        }
        let has_headers = before.key == cx.headers_key();
        let shown = if has_headers { without_secrets(&value) } else { value };
        Ok(Entry { value: Some(shown), source: Source::Profile, ..before })
    }
}

fn stored(entry: &Entry) -> String {
    format!("Set {} to {}", entry.key, entry.value.as_deref().unwrap_or_default())
}

/// Remove a setting from the profile.
#[command(local, text = removed)]
struct Unset {
    /// The setting.
    #[arg(positional)]
    key: String,
}

#[model]
#[schemars(rename = "SettingRemoval")]
struct Removal {
    key: String,
    was_set: bool,
}

fn removed(Removal { key, was_set }: &Removal) -> String {
    if *was_set { format!("Unset {key}") } else { format!("The profile has no {key}") }
}

impl Run for Unset {
    type Output = Removal;

    async fn run(self, cx: &Context) -> Result<Removal> {
        let key = entry(cx, &self.key)?.key;
        let was_set = cx.unset_setting(&key).await?;
        Ok(Removal { key, was_set })
    }
}

/// List the settings, and where each comes from.
#[command(effect = "read", local, columns = "key,value,source")]
struct List;

impl Run for List {
    type Output = Vec<Entry>;

    async fn run(self, cx: &Context) -> Result<Vec<Entry>> {
        entries(cx)
    }
}
