//! Where logins are kept between runs.

use std::io::ErrorKind;
use std::path::Path;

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
        load_file(&path)
    }

    fn save(&self, cx: &Context, text: Option<&str>) -> Result<()> {
        save_file(&cx.settings().credentials_path()?, text)
    }
}

pub(super) fn load_file(path: &Path) -> Result<Option<String>> {
    match files::read(path) {
        // Bytes that are no text are damage like any other, which a login repairs.
        Err(cause) if cause.kind() == ErrorKind::InvalidData => Ok(Some(String::new())),
        read => read.map_err(|cause| {
            Error::config("invalid_config", format!("Cannot use {}: {cause}", path.display()))
                .hint("Check its owner and permissions")
        }),
    }
}

pub(super) fn save_file(path: &Path, text: Option<&str>) -> Result<()> {
    match text {
        Some(text) => files::replace(path, text.as_bytes(), Access::Private),
        None if path.exists() => files::when_free(|| std::fs::remove_file(path))
            .map_err(|cause| Error::io("remove", path, cause)),
        None => Ok(()),
    }
}
