//! Where logins are kept between runs.

use std::io::ErrorKind;

use crate::base::files::{self, Access};
use crate::base::{Error, Result};
use crate::call::Context;

/// Keeps one text for each profile. The text is versioned JSON, and secret.
///
/// Callers hold a lock that all processes share while they change it.
pub trait Store: Send + Sync + 'static {
    /// Where the text is, for messages.
    fn location(&self, cx: &Context) -> String;

    /// The text for [`Context::profile`], if there is one.
    fn load(&self, cx: &Context) -> Result<Option<String>>;

    /// Replaces that text whole, or with `None` deletes it.
    fn save(&self, cx: &Context, text: Option<&str>) -> Result<()>;
}

/// The default store: `credentials/PROFILE.json` in the state folder, private to the user.
#[derive(Debug)]
pub struct FileStore;

impl Store for FileStore {
    fn location(&self, cx: &Context) -> String {
        cx.settings().credentials_path().unwrap_or_default().display().to_string()
    }

    fn load(&self, cx: &Context) -> Result<Option<String>> {
        // No home means no login.
        let Ok(path) = cx.settings().credentials_path() else { return Ok(None) };
        match files::read(&path) {
            // Bytes that are no text are damage like any other, which a login repairs.
            Err(cause) if cause.kind() == ErrorKind::InvalidData => Ok(Some(String::new())),
            read => read.map_err(|cause| {
                Error::config("invalid_config", format!("Cannot use {}: {cause}", path.display()))
                    .hint("Check its owner and permissions")
            }),
        }
    }

    fn save(&self, cx: &Context, text: Option<&str>) -> Result<()> {
        let path = cx.settings().credentials_path()?;
        match text {
            Some(text) => files::replace(&path, text.as_bytes(), Access::Private),
            None if path.exists() => {
                std::fs::remove_file(&path).map_err(|cause| Error::io("remove", path, cause))
            }
            None => Ok(()),
        }
    }
}

/// The operating system's keychain.
///
/// ```
/// use agent_cli_sdk::auth::{Auth, Keychain};
///
/// let auth = Auth::bearer().store(Keychain);
/// ```
#[cfg(feature = "keychain")]
#[derive(Debug)]
pub struct Keychain;

#[cfg(feature = "keychain")]
impl Keychain {
    /// A missing entry gives `None`.
    fn with<T>(
        cx: &Context,
        action: impl FnOnce(keyring::Entry) -> keyring::Result<T>,
    ) -> Result<Option<T>> {
        let service = cx.app().folders.credential_namespace.as_deref().unwrap_or(cx.name());
        let cause = match keyring::Entry::new(service, &cx.profile()?).and_then(action) {
            Ok(value) => return Ok(Some(value)),
            Err(keyring::Error::NoEntry) => return Ok(None),
            Err(keyring::Error::NoDefaultStore) => "none is running".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(Error::config("invalid_config", format!("Cannot use the keychain: {cause}"))
            .hint(format!("Start and unlock it, or set {}", cx.env_name("token"))))
    }
}

#[cfg(feature = "keychain")]
impl Store for Keychain {
    fn location(&self, _: &Context) -> String {
        "the keychain".to_owned()
    }

    fn load(&self, cx: &Context) -> Result<Option<String>> {
        Self::with(cx, |entry| entry.get_password())
    }

    fn save(&self, cx: &Context, text: Option<&str>) -> Result<()> {
        Self::with(cx, |entry| {
            text.map_or_else(|| entry.delete_credential(), |text| entry.set_password(text))
        })
        .map(drop)
    }
}
