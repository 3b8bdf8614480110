//! The variables that give a secret, or name a file that has it.

use super::Auth;
use super::resolve::{SourcedSecret, first_line};
use crate::base::{Error, Result};
use crate::call::Context;
use crate::host::Source;
use crate::manifest::Binding;

/// The variable that gives one secret.
pub(super) enum Variable {
    Secret(SourcedSecret),
    File { variable: String, path: String },
}

impl Variable {
    /// The one for the secret `name` among the variables from `source` that count for this call.
    pub(super) fn find(
        cx: &Context,
        auth: &Auth,
        name: &str,
        source: Source,
    ) -> Result<Option<Self>> {
        if source == Source::Exported && cx.settings().overrides("base_url")? {
            return Ok(None);
        }
        let read = |key: &str| {
            let (value, from) = cx.settings().secret_variable(key).ok()??;
            // A file may well give the user's name, and leave the password to the shell.
            (from == source || key == "PASSWORD").then_some(value)
        };
        if let Some(found) = secret_in(cx, auth, name, &read) {
            return Ok(Some(Self::Secret(found)));
        }
        let key = file_key(name);
        Ok(read(&key).map(|path| Self::File { variable: cx.env_name(&key), path }))
    }

    pub(super) fn name(&self) -> &str {
        match self {
            Self::Secret(found) => &found.source,
            Self::File { variable, .. } => variable,
        }
    }

    pub(super) fn read(self, cx: &Context) -> Result<SourcedSecret> {
        let (variable, path) = match self {
            Self::Secret(found) => return Ok(found),
            Self::File { variable, path } => (variable, path),
        };
        let secret = cx.host().read_text(&path, cx.limits()).and_then(|text| first_line(&text));
        let secret = secret.map_err(|cause| {
            let message = format!("Cannot use {path}, which {variable} names: {cause}");
            Error::config("invalid_config", message)
                .hint(format!("Put the credential in that file, or unset {variable}"))
        })?;
        Ok(SourcedSecret { secret, source: variable })
    }
}

/// The secret `name` among the values that `read` gives for keys such as `TOKEN`.
pub(super) fn secret_in(
    cx: &Context,
    auth: &Auth,
    name: &str,
    read: &dyn Fn(&str) -> Option<String>,
) -> Option<SourcedSecret> {
    let trimmed = |key: &str| {
        let secret = read(key)?.trim().to_owned();
        (!secret.is_empty()).then(|| SourcedSecret { secret, source: cx.env_name(key) })
    };
    let bindings = &auth.scheme.bindings;
    let mut keys = vec![name];
    if name == Binding::TOKEN {
        let is_free = |alias: &&str| bindings.iter().all(|binding| binding.secret != *alias);
        keys.extend(Binding::TOKEN_ALIASES.iter().copied().filter(is_free));
    }
    if let Some(found) = keys.into_iter().find_map(trimmed) {
        return Some(found);
    }
    if !auth.takes_password(name) {
        return None;
    }
    let SourcedSecret { secret: user, source } = trimmed("USERNAME")?;
    let password = read("PASSWORD").unwrap_or_default();
    Some(SourcedSecret { secret: format!("{user}:{password}"), source })
}

impl Auth {
    /// Whether `USERNAME` and `PASSWORD` give the secret `name`. They serve one secret only.
    pub(super) fn takes_password(&self, name: &str) -> bool {
        self.scheme.bindings.iter().find(|it| it.base64).is_some_and(|it| it.secret == name)
    }
}

pub(super) fn file_key(name: &str) -> String {
    format!("{name}_FILE")
}
