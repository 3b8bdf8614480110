//! The operating system's keychain, as a store for logins.

mod parts;

use std::path::PathBuf;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use self::parts::{Entries, MAIN};
use super::Store;
use super::store::{load_file, save_file};
use crate::base::{Error, Result};
use crate::call::Context;

/// Starts an entry that is percent-encoded. One without it is the text itself.
const ENCODED: &str = "percent:";

/// The characters of an entry, which has 2,560 bytes of UTF-16.
const ROOM_ON_WINDOWS: usize = 1280;

/// A GNOME keyring without a password is a text file whose values are written unescaped and read as
/// if escaped. A line break makes the whole file unreadable, and a backslash changes the value.
const UNSAFE: &AsciiSet = &CONTROLS.add(b'\\').add(b' ').add(b'%');

/// The operating system's keychain. Under a test's `Harness`, a file in its home folder stands in.
///
/// ```
/// use agent_cli_sdk::auth::{Auth, Keychain};
///
/// let auth = Auth::bearer().store(Keychain);
/// ```
#[derive(Debug)]
pub struct Keychain;

impl Store for Keychain {
    fn location(&self, _: &Context) -> String {
        "the keychain".to_owned()
    }

    fn load(&self, cx: &Context) -> Result<Option<String>> {
        let entry = if cx.host().is_process {
            parts::load(&ProfileEntries(cx))?
        } else {
            load_file(&stand_in(cx)?)?
        };
        Ok(entry.map(decode))
    }

    fn save(&self, cx: &Context, text: Option<&str>) -> Result<()> {
        let line = text.map(encode);
        if !cx.host().is_process {
            return save_file(&stand_in(cx)?, line.as_deref());
        }
        if cfg!(windows) {
            return parts::save(&ProfileEntries(cx), line.as_deref(), ROOM_ON_WINDOWS);
        }
        ProfileEntries(cx).set(MAIN, line.as_deref())
    }
}

struct ProfileEntries<'a>(&'a Context);

impl Entries for ProfileEntries<'_> {
    fn get(&self, suffix: &str) -> Result<Option<String>> {
        with_entry(self.0, suffix, |entry| entry.get_password())
    }

    fn set(&self, suffix: &str, value: Option<&str>) -> Result<()> {
        match value {
            Some(value) => with_entry(self.0, suffix, |entry| entry.set_password(value))?,
            None => with_entry(self.0, suffix, |entry| entry.delete_credential())?,
        };
        Ok(())
    }
}

/// A missing entry gives `None`.
fn with_entry<T>(
    cx: &Context,
    suffix: &str,
    action: impl FnOnce(keyring::Entry) -> keyring::Result<T>,
) -> Result<Option<T>> {
    let service = cx.app().folders.credential_namespace.as_deref().unwrap_or(cx.name());
    let cause = match keyring::Entry::new(service, &(cx.profile()? + suffix)).and_then(action) {
        Ok(value) => return Ok(Some(value)),
        Err(keyring::Error::NoEntry) => return Ok(None),
        Err(keyring::Error::NoDefaultStore) => "none is running".to_owned(),
        Err(cause) => cause.to_string(),
    };
    Err(Error::config("invalid_config", format!("Cannot use the keychain: {cause}"))
        .hint(format!("Start and unlock it, or set {}", cx.env_name("token"))))
}

fn stand_in(cx: &Context) -> Result<PathBuf> {
    Ok(cx.settings().credentials_path()?.with_extension("keychain"))
}

/// One line of ASCII, without the indentation, since Windows has little room for an entry.
fn encode(text: &str) -> String {
    let compact = text.parse::<Value>().map_or_else(|_| text.to_owned(), |json| json.to_string());
    format!("{ENCODED}{}", utf8_percent_encode(&compact, UNSAFE))
}

fn decode(entry: String) -> String {
    match entry.strip_prefix(ENCODED) {
        Some(encoded) => percent_decode_str(encoded).decode_utf8_lossy().into_owned(),
        None => entry,
    }
}
