//! The credential that a session has found, for as long as nothing says that it has changed.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use super::Auth;
use super::login::api_origin;
use super::resolve::Credential;
use super::variables::file_key;
use crate::base::files::{Lock, Stamp};
use crate::base::{Result, lock};
use crate::call::{Context, Identity};
use crate::manifest::Flow;

/// By profile and origin, so that no credential serves another identity or server.
#[derive(Default)]
struct Credentials(Mutex<HashMap<Key, Slot>>);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    profile: String,
    origin: Option<String>,
    names: Vec<String>,
}

/// Held while the credential is found or renewed, so that calls which start together do that once.
type Slot = Arc<tokio::sync::Mutex<Option<Cached>>>;

struct Cached {
    credential: Credential,
    /// Of every file that it could have come from, taken before they were read.
    stamps: Vec<Stamp>,
}

/// The credentials whose sources this call has read itself.
#[derive(Default)]
struct LookedUp(Mutex<HashSet<Vec<String>>>);

/// A credential that `auth login` tries before it stores it. The call sends no other.
#[derive(Default)]
pub(super) struct Candidate(pub(super) OnceLock<Credential>);

/// The secrets called `names`, renewed if they are due. If the server has `refused` what an earlier
/// call found, the sources are read again, since a helper may have a new one by now.
pub(super) async fn current(
    cx: &Context,
    auth: &Auth,
    names: &[String],
    refused: Option<&Credential>,
) -> Result<Credential> {
    if let Some(candidate) = cx.slot::<Candidate>().0.get() {
        return Ok(candidate.clone());
    }
    let key = Key { profile: cx.profile()?, origin: api_origin(cx).ok(), names: names.to_vec() };
    let slot = Arc::clone(lock(&cx.shared().slot::<Credentials>().0).entry(key).or_default());
    let mut cached = slot.lock().await;

    let is_refused = |it: &Credential| refused.is_some_and(|refused| refused.secrets == it.secrets);
    let looked_up = cx.slot::<LookedUp>();
    let stamps = stamps(cx, auth);
    let is_valid = |it: &Cached| {
        let is_stale = is_refused(&it.credential) && !lock(&looked_up.0).contains(names);
        it.stamps == stamps && !is_stale
    };
    let credential = match cached.take().filter(is_valid) {
        Some(Cached { credential, .. }) => credential,
        None => {
            lock(&looked_up.0).insert(names.to_vec());
            Credential::find(cx, auth, names).await?
        }
    };
    credential.conceal(cx, auth);
    let was_refused = is_refused(&credential);
    let credential = super::oauth::renew(cx, credential, was_refused).await?;
    if let Some(grant) = &credential.grant {
        let is_bot = grant.flow == Flow::ClientCredentials;
        cx.set_identity(if is_bot { Identity::Bot } else { Identity::User });
    }
    *cached = Some(Cached { credential: credential.clone(), stamps });
    Ok(credential)
}

/// A login in another store than the file shows in its lock, which every change touches.
fn stamps(cx: &Context, auth: &Auth) -> Vec<Stamp> {
    let mut stamps = vec![cx.settings().stamp().unwrap_or_default()];
    if let Ok(path) = cx.settings().credentials_path_to_watch() {
        stamps.extend([Stamp::of(&path), Stamp::of(&Lock::path_beside(&path))]);
    }
    for name in auth.secret_names() {
        stamps.extend(cx.variable(&file_key(name)).map(|path| Stamp::of(&cx.path(path))));
    }
    stamps
}
