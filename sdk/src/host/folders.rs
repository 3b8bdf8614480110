//! Where a CLI keeps its settings and logins.

use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::call::Context;

impl Context {
    /// The folder for this CLI's own files. It may not exist yet.
    pub fn state_dir(&self) -> Result<PathBuf> {
        self.unless_moved(match &self.app().state_dir {
            Some(path) if path.is_absolute() => Some(path.clone()),
            Some(path) => self.home_dir().map(|home| home.join(path)),
            None => self.in_config_dir(self.name()),
        })
    }

    pub(crate) fn credentials_dir(&self) -> Result<PathBuf> {
        let parent = match &self.app().namespace {
            Some(namespace) => self.unless_moved(self.in_config_dir(namespace))?,
            None => self.state_dir()?,
        };
        Ok(parent.join("credentials"))
    }

    /// The folder that the variable `HOME`, under this CLI's prefix, names, or else `usual`.
    fn unless_moved(&self, usual: Option<PathBuf>) -> Result<PathBuf> {
        let variable = self.env_name("home");
        let moved = self.env(&variable).map(|path| self.path(path));
        moved.or(usual).ok_or_else(|| {
            Error::config("missing_config", "There is no home folder")
                .hint(format!("Set {variable} to a folder"))
        })
    }

    /// Worked out from the host's variables, which a library would not see.
    fn in_config_dir(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        let variable = if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" };
        let usual =
            if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        let chosen = self.env(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        Some(chosen.or_else(|| Some(self.home_dir()?.join(usual)))?.join(name))
    }
}
