//! Where a CLI keeps its settings and logins, and the settings as they were last read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::fast::RandomState;

use super::Host;
use super::config::Config;
use crate::base::files::Stamp;
use crate::base::{Error, Result, lock};
use crate::manifest::Manifest;

/// The folders that an author has chosen in place of the usual ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folders {
    /// A relative one starts at the home folder.
    pub(crate) state: Option<PathBuf>,
    /// The name under which sibling CLIs share their logins.
    pub(crate) credential_namespace: Option<String>,
}

/// One CLI's stored settings, shared by all calls of a session.
pub(crate) struct Settings {
    pub(super) host: Arc<Host>,
    pub(super) cli: Arc<Manifest>,
    pub(super) folders: Folders,
    /// Every call needs these, and they follow from variables that do not change.
    paths: OnceLock<Paths>,
    /// By key. A call looks up dozens, and each search of the process's variables reads them all.
    exported: Mutex<HashMap<String, Option<String>, RandomState>>,
    last_read: Arc<Mutex<Option<Stamped>>>,
    /// What `profile use` had chosen when that was first asked. A later choice, made in some other
    /// terminal, must not move a running session to another server.
    pub(super) default_profile: Arc<OnceLock<Option<String>>>,
}

type Stamped = (Stamp, Arc<Config>);

struct Paths {
    state: Result<PathBuf>,
    config: Result<PathBuf>,
    credentials: Result<PathBuf>,
}

impl Settings {
    pub(crate) fn new(host: Arc<Host>, cli: Arc<Manifest>, folders: Folders) -> Self {
        Self {
            host,
            cli,
            folders,
            paths: OnceLock::new(),
            exported: Mutex::default(),
            last_read: Arc::default(),
            default_profile: Arc::default(),
        }
    }

    /// The same CLI's, with the same default profile, for other variables.
    pub(crate) fn for_host(&self, host: Arc<Host>) -> Self {
        Self {
            last_read: Arc::clone(&self.last_read),
            default_profile: Arc::clone(&self.default_profile),
            ..Self::new(host, Arc::clone(&self.cli), self.folders.clone())
        }
    }

    /// The folder for the CLI's own files. It may not exist yet.
    pub(crate) fn state_dir(&self) -> Result<PathBuf> {
        self.paths().state.clone()
    }

    pub(super) fn credentials_dir(&self) -> Result<PathBuf> {
        self.paths().credentials.clone()
    }

    pub(super) fn config_path(&self) -> Result<PathBuf> {
        self.paths().config.clone()
    }

    fn paths(&self) -> &Paths {
        self.paths.get_or_init(|| {
            let state = self.unless_moved(match &self.folders.state {
                Some(path) if path.is_absolute() => Some(path.clone()),
                Some(path) => self.host.home().map(|home| home.join(path)),
                None => self.in_config_dir(&self.cli.name),
            });
            let logins = match &self.folders.credential_namespace {
                Some(namespace) => self.unless_moved(self.in_config_dir(namespace)),
                None => state.clone(),
            };
            Paths {
                config: state.clone().map(|folder| folder.join("config.json")),
                credentials: logins.map(|folder| folder.join("credentials")),
                state,
            }
        })
    }

    /// The variable of the setting or secret `key`, from the env file or else as it is exported.
    pub(crate) fn variable(&self, key: &str) -> Option<String> {
        if self.host.env_file.is_empty() {
            return self.exported(key);
        }
        self.host.env(&self.cli.env_name(key))
    }

    /// What is exported for the setting or secret `key`.
    pub(crate) fn exported(&self, key: &str) -> Option<String> {
        let mut seen = lock(&self.exported);
        if let Some(value) = seen.get(key) {
            return value.clone();
        }
        let value = self.host.exported(&self.cli.env_name(key));
        seen.insert(key.to_owned(), value.clone());
        value
    }

    /// The settings as they are now. The file is read again only if it has changed.
    pub(super) fn config(&self) -> Result<Stamped> {
        // No home means no settings.
        let Ok(path) = self.config_path() else { return Ok(Default::default()) };
        let stamp = Stamp::of(&path);
        if let Some(current) = lock(&self.last_read).clone().filter(|(read, _)| *read == stamp) {
            return Ok(current);
        }
        let current = (stamp, Arc::new(Config::load(&path)?));
        *lock(&self.last_read) = Some(current.clone());
        Ok(current)
    }

    /// The folder that the variable `HOME`, under the CLI's prefix, names, or else `usual`.
    fn unless_moved(&self, usual: Option<PathBuf>) -> Result<PathBuf> {
        let variable = self.cli.env_name("home");
        let moved = self.host.env(&variable).map(|path| self.host.cwd.join(path));
        moved.or(usual).ok_or_else(|| {
            Error::config("missing_config", "There is no home folder")
                .hint(format!("Set {variable} to a folder"))
        })
    }

    /// Worked out from the host's variables, which a library would not see.
    fn in_config_dir(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        let variable = if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" };
        let usual = if cfg!(target_os = "macos") {
            "Library/Application Support"
        } else if cfg!(windows) && self.host.is_process {
            // Where APPDATA leads, for a parent that has not passed it on.
            r"AppData\Roaming"
        } else {
            ".config"
        };
        let chosen = self.host.env(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        Some(chosen.or_else(|| Some(self.host.home()?.join(usual)))?.join(name))
    }
}
