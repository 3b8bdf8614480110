//! Whether a profile has a login, as far as files tell. No store is opened, since a keychain would
//! ask to be unlocked.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Auth;
use super::resolve::helper_key;
use super::store::{load_file, save_file};
use crate::base::Result;
use crate::base::stored::{from_stored, to_stored};
use crate::call::Context;
use crate::host::Profile;

/// The stored text of a profile, less every secret. This is a released format.
#[derive(Serialize, Deserialize)]
struct Summary {
    login: Option<Origin>,
}

#[derive(Serialize, Deserialize)]
struct Origin {
    origin: String,
}

pub(crate) enum StoredLogin {
    /// For this origin.
    At(String),
    None,
    Unknown,
}

/// Notes what another store than the file has just been given.
pub(super) fn save(cx: &Context, auth: &Auth, origin: Option<&str>) -> Result<()> {
    if auth.store.is_none() {
        return Ok(());
    }
    let summary = Summary { login: origin.map(|origin| Origin { origin: origin.to_owned() }) };
    let path = cx.settings().credentials_path()?.with_extension("summary");
    save_file(&path, Some(&to_stored(&summary)?))
}

pub(crate) fn stored_login(cx: &Context, profile: &Profile) -> StoredLogin {
    let (Ok(auth), Ok(path)) = (Auth::of(cx), profile.credentials_path()) else {
        return StoredLogin::None;
    };
    if auth.store.is_none() {
        return read(&path).unwrap_or(StoredLogin::None);
    }
    let unsummarised =
        if profile.has_had_login() { StoredLogin::Unknown } else { StoredLogin::None };
    read(&path.with_extension("summary")).unwrap_or(unsummarised)
}

/// `None` if there is no such file.
fn read(path: &Path) -> Option<StoredLogin> {
    let Ok(text) = load_file(path) else { return Some(StoredLogin::Unknown) };
    Some(match from_stored(&text?) {
        Ok(Summary { login: Some(Origin { origin }) }) => StoredLogin::At(origin),
        Ok(Summary { login: None }) => StoredLogin::None,
        Err(_) => StoredLogin::Unknown,
    })
}

/// Whether the profile names a helper for a secret of the usual credential.
pub(crate) fn has_helper(cx: &Context, profile: &Profile) -> Result<bool> {
    let Ok(auth) = Auth::of(cx) else { return Ok(false) };
    for name in auth.scheme.asked_for(&[]) {
        if profile.stored(&helper_key(&name))?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
