//! The token, base URL and settings of each SDK client, which travel with its calls.
//!
//! They become the settings and variables of a session for that client alone. So all that reads a
//! setting or a credential sees them, and nothing that is cached reaches another client.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use agent_cli_codegen::secret_name::is_credential_name;
use agent_cli_codegen::text::plain;
use serde::Deserialize;
use serde_json::Value;

use super::recent::Recent;
use crate::base::{Error, Result, lock};
use crate::engine::Session;
use crate::host::{CallSettings, Host};
use crate::manifest::{AuthScheme, Binding, Manifest};

/// Variables that lead to this machine's credentials, although they are not named like one.
const WAYS_TO_CREDENTIALS: &[&str] = &["CLIENT_CERT", "HEADERS", "PROFILE", "USERNAME", "VIA"];

#[derive(Deserialize)]
struct ClientOptions {
    token: Option<String>,
    secrets: Option<BTreeMap<String, String>>,
    base_url: Option<String>,
    #[serde(default)]
    settings: BTreeMap<String, Value>,
}

pub(super) struct Clients {
    plain: Session,
    /// By the text of their options. Forgetting one loses only what its session has cached,
    /// such as a helper's answer.
    recent: Mutex<Recent<Session>>,
    /// With those of a catalog's arguments, which take long to list.
    all_settings: OnceLock<Result<Vec<String>>>,
    inherited_credentials: OnceLock<Vec<String>>,
}

impl Clients {
    pub(super) fn new(plain: Session) -> Self {
        Self {
            plain,
            recent: Mutex::default(),
            all_settings: OnceLock::new(),
            inherited_credentials: OnceLock::new(),
        }
    }

    /// The session for the client whose options are this JSON.
    pub(super) fn session(&self, options: &[u8]) -> Result<Session> {
        if options.trim_ascii() == b"{}" {
            return Ok(self.plain.clone());
        }
        let make = || {
            // serde's message could quote a secret.
            let parsed = serde_json::from_slice(options)
                .map_err(|_| Error::invalid("An option of the client has the wrong type"))?;
            Ok(self.plain.for_client(self.host(&parsed)?, self.settings(&parsed)?))
        };
        lock(&self.recent).get_or_make(options, make).cloned()
    }

    /// With the client's secrets, if it has any, in place of the machine's.
    fn host(&self, options: &ClientOptions) -> Result<Host> {
        let cli = self.plain.header();
        let mut host = self.plain.host().clone();
        if options.token.is_none() && options.secrets.is_none() {
            return Ok(host);
        }
        host.is_tenant = true;
        // An empty variable counts as unset.
        let inherited = self.inherited_credentials.get_or_init(|| inherited_credentials(cli));
        host.env_file.extend(inherited.iter().map(|name| (name.clone(), String::new())));
        if let Some(token) = &options.token {
            host.env_file.insert(cli.env_name(&main_secret(cli)?), filled("token", token)?);
        }
        for (name, secret) in options.secrets.iter().flatten() {
            require_secret(cli, name)?;
            host.env_file.insert(cli.env_name(name), filled(name, secret)?);
        }
        Ok(host)
    }

    fn settings(&self, options: &ClientOptions) -> Result<CallSettings> {
        let mut settings = CallSettings::new();
        for (key, value) in &options.settings {
            self.require_setting(key)?;
            if !value.is_null() {
                settings.insert(key.clone(), filled(key, &plain(value))?);
            }
        }
        if let Some(url) = &options.base_url {
            settings.insert("base_url".to_owned(), filled("base_url", url)?);
        }
        Ok(settings)
    }

    fn require_setting(&self, key: &str) -> Result<()> {
        // A helper is a program, so only a profile can name one.
        let keys = |cli: &Manifest| -> Vec<String> {
            let keys = cli.settings.iter().map(|setting| setting.key.clone());
            keys.filter(|key| !key.ends_with("_helper")).collect()
        };
        if keys(self.plain.header()).iter().any(|known| known == key) {
            return Ok(());
        }
        let all = self.all_settings.get_or_init(|| Ok(keys(&self.plain.app().outline()?)));
        let all = all.as_ref().map_err(Error::clone)?;
        if all.iter().any(|known| known == key) {
            return Ok(());
        }
        Err(Error::bad_argument("settings", format!("has `{key}`, which is no setting"))
            .hint(format!("Choose among: {}", all.join(", "))))
    }
}

/// Were an empty value taken for none, the call would go on with the machine's.
fn filled(option: &str, value: &str) -> Result<String> {
    if value.trim().is_empty() {
        return Err(Error::bad_argument(option, "must not be empty"));
    }
    Ok(value.to_owned())
}

fn scheme<'a>(cli: &'a Manifest, option: &str) -> Result<&'a AuthScheme> {
    let complaint = || format!("cannot be used, as {} declares no credential", cli.name);
    cli.auth.as_ref().ok_or_else(|| Error::bad_argument(option, complaint()))
}

/// The secret that the option `token` stands for.
fn main_secret(cli: &Manifest) -> Result<String> {
    match scheme(cli, "token")?.asked_for(&[]).as_slice() {
        [only] => Ok(only.clone()),
        several if several.iter().any(|name| name == Binding::TOKEN) => Ok(Binding::TOKEN.into()),
        several => Err(Error::bad_argument("token", "cannot stand for several secrets")
            .hint(format!("Pass {} in `secrets`", several.join(" and ")))),
    }
}

fn require_secret(cli: &Manifest, name: &str) -> Result<()> {
    let scheme = scheme(cli, "secrets")?;
    let mut known = scheme.secret_names();
    known.extend(scheme.oauth.as_ref().map(|_| "CLIENT_SECRET"));
    if known.iter().any(|it| it.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    // The name is not repeated, as it may be the secret itself.
    Err(Error::bad_argument("secrets", format!("may only have the keys {}", known.join(", "))))
}

/// The process's variables under the CLI's prefix that are a credential, or lead to one.
fn inherited_credentials(cli: &Manifest) -> Vec<String> {
    let declared = cli.auth.as_ref().map(AuthScheme::secret_names).unwrap_or_default();
    let is_credential = |variable: &String| {
        let Some(key) = variable.strip_prefix(&cli.env_prefix) else { return false };
        let key = key.strip_suffix("_FILE").unwrap_or(key);
        // The framework's settings have that prefix beside an author's of the same name.
        let is_way = WAYS_TO_CREDENTIALS.contains(&key.trim_start_matches("CLI_"));
        is_way || declared.contains(&key) || is_credential_name(key)
    };
    // Windows finds a variable in any case.
    let names = std::env::vars_os().map(|(name, _)| name.to_string_lossy().to_ascii_uppercase());
    let prefix = cli.env_prefix.to_ascii_uppercase();
    let as_read = names.filter_map(|name| Some(cli.env_name(name.strip_prefix(&prefix)?)));
    as_read.filter(is_credential).collect()
}
