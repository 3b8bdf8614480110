//! The settings that name a call's client certificate and its key.

use std::path::{Path, PathBuf};

use super::Context;
use super::settings::declare_yielding;
use crate::base::{Category, Error, Result};
use crate::host::Source;
use crate::manifest::Manifest;
use crate::transport::{CertificateFiles, PemFile};

const CERTIFICATE: &str = "client_cert";
const PRIVATE_KEY: &str = "client_key";
const NEEDS_PATH: &str = "must be the path of a PEM file, and not its content";

pub(crate) fn declare_settings(cli: &mut Manifest) {
    declare_yielding(cli, CERTIFICATE, "A PEM file with the certificate for mutual TLS");
    declare_yielding(cli, PRIVATE_KEY, "A PEM file with its key, if that file lacks it");
}

/// Whether a value is what a PEM file holds, where its path belongs. It must then never be shown.
pub(crate) fn is_pem_content(value: &str) -> bool {
    // The second is the first in base64, as secret stores often keep it.
    value.contains("-----BEGIN") || value.starts_with("LS0tLS1CRUdJTi")
}

impl Context {
    /// The setting for the certificate's file.
    pub(crate) fn certificate_setting(&self) -> String {
        self.yielding_key(CERTIFICATE)
    }

    /// The setting for the private key's file.
    pub(crate) fn private_key_setting(&self) -> String {
        self.yielding_key(PRIVATE_KEY)
    }

    /// Whether the setting `key` names one of those two files.
    pub(crate) fn names_pem_file(&self, key: &str) -> bool {
        key == self.certificate_setting() || key == self.private_key_setting()
    }

    /// The files of this call's certificate. Nothing is read from them yet.
    pub(crate) fn certificate_files(&self) -> Result<Option<CertificateFiles>> {
        let Some(chain) = self.pem_file(&self.certificate_setting())? else { return Ok(None) };
        let key_setting = self.private_key_setting();
        Ok(Some(CertificateFiles { chain, key: self.pem_file(&key_setting)?, key_setting }))
    }

    pub(crate) fn how_to_give_certificate(&self) -> String {
        let (certificate, key) = (self.certificate_setting(), self.private_key_setting());
        let stored = self.builtin("config set").map(|set| format!("with `{set}`, or "));
        format!(
            "Name your certificate's PEM files in the settings {certificate} and {key}: {}in {} and {}",
            stored.unwrap_or_default(),
            self.env_name(&certificate),
            self.env_name(&key),
        )
    }

    /// The path to store in the setting `key`, which holds from any folder. The file must be fit
    /// for it. An error calls the value `param`.
    pub(super) fn pem_path_to_store(&self, key: &str, typed: &str, param: &str) -> Result<String> {
        if is_pem_content(typed) {
            return Err(Error::bad_argument(param, NEEDS_PATH));
        }
        let path = std::path::absolute(self.path(self.expand_home(typed)));
        let path = path.map_err(|cause| Error::io("find", typed, cause))?;
        let file = PemFile { path, named_by: param.to_owned() };
        let checked = if key == self.certificate_setting() {
            file.certificates().map(drop)
        } else {
            file.key().map(drop)
        };
        checked
            .map_err(|error| error.recast(Category::Validation, "invalid_argument").param(param))?;
        let text = file.path.into_os_string().into_string();
        text.map_err(|_| Error::bad_argument(param, "is in a folder whose name is not UTF-8"))
    }

    fn pem_file(&self, key: &str) -> Result<Option<PemFile>> {
        let Some((value, source)) = self.optional_setting(key)? else { return Ok(None) };
        if source == Source::Profile && !self.is_at_profiles_server()? {
            return Ok(None);
        }
        let named_by = self.setting_origin(key, source);
        if is_pem_content(&value) {
            return Err(Error::config("invalid_config", format!("{named_by} {NEEDS_PATH}")));
        }
        // `config set` stores a whole path, so a relative one was written into the file by hand.
        let folder = if source == Source::Profile { self.state_dir()? } else { self.path("") };
        Ok(Some(PemFile { path: folder.join(self.expand_home(&value)), named_by }))
    }

    /// No shell has seen a `~` in quotes, in an env file or in the config.
    pub(crate) fn expand_home(&self, path: &str) -> PathBuf {
        match (Path::new(path).strip_prefix("~"), self.home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => path.into(),
        }
    }
}
