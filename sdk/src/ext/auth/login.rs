//! What is stored for one profile. This is a released format: add to it, and never rename.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Auth;
use super::store::{load_file, save_file};
use crate::base::files::Lock;
use crate::base::stored::{from_stored, to_stored};
use crate::base::{Error, Result, blocking};
use crate::call::Context;
use crate::manifest::{Binding, Flow};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Saved {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) login: Option<Login>,
    /// A device login that waits for its user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pending: Option<Pending>,
    /// The client that `auth register` made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) registered: Option<Registered>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Login {
    /// The only origin that it is sent to.
    pub(super) origin: String,
    pub(super) secrets: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) grant: Option<Grant>,
}

/// How an OAuth token was obtained, and how to renew it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Grant {
    pub(super) flow: Flow,
    pub(super) client: Client,
    pub(super) refresh_token: Option<String>,
    pub(super) issued_at: u64,
    pub(super) expires_at: Option<u64>,
    pub(super) scopes: Vec<String>,
    pub(super) user: Option<String>,
    /// What a client asked for beyond the author's scopes, and asks for again with each token.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) added_scopes: Vec<String>,
}

/// A client at one server. A refresh token goes only to the endpoints that it came from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Client {
    pub(super) id: String,
    pub(super) token_url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) refresh_url: Option<String>,
    pub(super) revocation_url: Option<String>,
    pub(super) secret_in_body: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Pending {
    pub(super) origin: String,
    pub(super) client: Client,
    pub(super) scopes: Vec<String>,
    pub(super) device_code: String,
    /// The secret of PKCE.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) code_verifier: Option<String>,
    pub(super) user_code: String,
    pub(super) verification_url: String,
    pub(super) interval: u64,
    /// The server may not be asked again before this.
    pub(super) poll_at: u64,
    pub(super) expires_at: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Registered {
    pub(super) token_url: String,
    pub(super) id: String,
    pub(super) secret: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) secret_in_body: bool,
}

/// Seconds since 1970.
pub(super) fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

pub(super) fn api_origin(cx: &Context) -> Result<String> {
    Ok(cx.base()?.origin().ascii_serialization())
}

impl Login {
    pub(super) fn flow(&self) -> Option<Flow> {
        self.grant.as_ref().map(|grant| grant.flow)
    }
}

impl Grant {
    pub(super) fn has_expired(&self) -> bool {
        self.expires_at.is_some_and(|end| end <= now())
    }
}

impl Saved {
    /// Stores `login`. Of an earlier one at the same origin, the CLI's other secrets stay.
    pub(super) fn put(&mut self, auth: &Auth, mut login: Login) {
        if let Some(earlier) = self.login.take().filter(|it| it.origin == login.origin) {
            if !login.secrets.contains_key(Binding::TOKEN) {
                login.grant = earlier.grant;
            }
            let known = auth.secret_names();
            for (name, secret) in earlier.secrets {
                if known.contains(&name.as_str()) {
                    login.secrets.entry(name).or_insert(secret);
                }
            }
        }
        self.login = Some(login);
    }

    pub(super) fn load(cx: &Context, auth: &Auth) -> Result<Self> {
        let Some(text) = read(cx, auth)? else { return Ok(Self::default()) };
        Self::parse(cx, auth, &text).map_err(|cause| {
            let message = format!("Cannot use {}: {cause}", auth.active_store().location(cx));
            let login = cx.builtin("auth login");
            let hint = login.map_or("Delete it".to_owned(), |it| format!("`{it}` replaces it"));
            Error::config("invalid_config", message).hint(hint)
        })
    }

    fn parse(cx: &Context, auth: &Auth, text: &str) -> Result<Self, String> {
        let saved: Self = from_stored(text)?;
        for secret in saved.login.iter().flat_map(|login| login.secrets.values()) {
            auth.conceal(cx, secret);
        }
        let others = [
            saved.login.as_ref().and_then(|login| login.grant.as_ref()?.refresh_token.as_ref()),
            saved.pending.as_ref().map(|pending| &pending.device_code),
            saved.pending.as_ref().and_then(|pending| pending.code_verifier.as_ref()),
            saved.registered.as_ref().and_then(|client| client.secret.as_ref()),
        ];
        others.into_iter().flatten().for_each(|secret| cx.conceal(secret));
        Ok(saved)
    }

    pub(super) fn save(&self, cx: &Context, auth: &Auth, lock: &Lock) -> Result<()> {
        let text = (*self != Self::default()).then(|| to_stored(self)).transpose()?;
        blocking(|| auth.active_store().save(cx, text.as_deref()))?;
        lock.touch();
        let origin = self.login.as_ref().map(|login| login.origin.as_str());
        let _only_a_list_reads_it = super::summary::save(cx, auth, origin);
        save_file(&rescue_path(cx)?, None)
    }

    /// Writes back what is stored, to learn whether the store takes a change.
    #[cfg(feature = "oauth")]
    pub(super) fn require_writable(cx: &Context, auth: &Auth, _: &Lock) -> Result<()> {
        let text = read(cx, auth)?;
        blocking(|| auth.active_store().save(cx, text.as_deref()))
    }

    /// Saves what cannot be had again. If the store fails, a private file keeps it until the store
    /// works. The call can go on either way, so a failure is only a notice.
    #[cfg(feature = "oauth")]
    pub(super) fn save_or_rescue(&self, cx: &Context, auth: &Auth, lock: &Lock) {
        let Err(error) = self.save(cx, auth, lock) else { return };
        let rescue = || {
            let path = rescue_path(cx)?;
            save_file(&path, Some(&to_stored(self)?))?;
            lock.touch();
            Ok::<_, Error>(path)
        };
        let outcome = match rescue() {
            Ok(path) => format!("is kept in {} until the store works", path.display()),
            Err(_) => "could not be stored, so you may have to log in again".to_owned(),
        };
        cx.notice("not_stored", format!("The renewed login {outcome}. {error}"));
    }

    /// Moves a rescued login into the store, if that works by now.
    #[cfg(feature = "oauth")]
    pub(super) async fn restore_rescued(cx: &Context, auth: &Auth) {
        if rescue_path(cx).is_ok_and(|path| path.exists()) {
            let _tried_again_next_time = Self::update(cx, auth, |_| ()).await;
        }
    }

    /// Changes what is stored. A damaged text is replaced, which is how a login repairs it; one
    /// that the store fails to hand over may be whole, and is left alone.
    pub(super) async fn update<T>(
        cx: &Context,
        auth: &Auth,
        change: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        let lock = lock(cx).await?;
        let text = read(cx, auth)?;
        let mut saved = text.and_then(|text| Self::parse(cx, auth, &text).ok()).unwrap_or_default();
        let result = change(&mut saved);
        saved.save(cx, auth, &lock).map(|()| result)
    }
}

/// The stored text. A rescued one is newer than the store's.
fn read(cx: &Context, auth: &Auth) -> Result<Option<String>> {
    if cx.settings().namesake().is_some() {
        return Ok(None);
    }
    if cx.host().is_tenant {
        return Ok(None);
    }
    if let Ok(path) = rescue_path(cx)
        && let Some(text) = load_file(&path)?
    {
        return Ok(Some(text));
    }
    blocking(|| auth.active_store().load(cx))
}

fn rescue_path(cx: &Context) -> Result<PathBuf> {
    Ok(cx.settings().credentials_path()?.with_extension("rescued"))
}

pub(super) async fn lock(cx: &Context) -> Result<Lock> {
    Lock::beside(&cx.settings().credentials_path()?).await
}
