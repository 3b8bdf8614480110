//! The machine that a call runs on: its variables, folders and terminal.

use std::path::{Path, PathBuf};

use super::Context;
use crate::base::files::{self, Access};
use crate::base::{Error, Result, blocking};
use crate::host::{Caller, names_stdin};

impl Context {
    /// An environment variable. An empty one counts as unset.
    pub fn env(&self, name: &str) -> Option<String> {
        self.host().env(name)
    }

    /// Like [`Context::env`], for a credential that belongs to the URL in the variable `address`.
    /// An exported one counts as unset if `--env-file` replaces the exported URL with another.
    ///
    /// ```
    /// # fn token(cx: &agent_cli_sdk::Context) -> Option<String> {
    /// cx.env_for("VAULT_TOKEN", "VAULT_ADDR")
    /// # }
    /// ```
    pub fn env_for(&self, name: &str, address: &str) -> Option<String> {
        self.host().env_for(name, address)
    }

    /// The name of this CLI's variable for `key`: `ACME_BASE_URL` for `base_url`.
    pub fn env_name(&self, key: &str) -> String {
        self.app().about.env_name(key)
    }

    /// The user's home folder.
    pub fn home_dir(&self) -> Option<PathBuf> {
        self.host().home()
    }

    /// A path from the caller, as seen from the working folder.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.host().cwd.join(path)
    }

    /// Whether a person is there to answer a question: the output is text, stdin and stderr are a
    /// terminal, and the variable `PROMPT_DISABLED`, under the CLI's prefix, is not set.
    pub fn is_interactive(&self) -> bool {
        let terminal = self.host().terminal;
        let is_watched = self.caller() == Caller::Person && terminal.stdin && terminal.stderr;
        is_watched && self.variable("prompt_disabled").is_none()
    }

    /// Refuses if the caller is on another machine, as under `mcp serve --http`. A handler that
    /// opens a path from its arguments by itself calls this first.
    pub fn allow_local_files(&self) -> Result<()> {
        self.caller().allow_local_files()
    }

    /// Runs `work`, which may block, without holding up the other calls of an MCP server.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # fn size(cx: &Context) -> std::io::Result<u64> {
    /// Ok(cx.blocking(|| std::fs::metadata("/mnt/archive"))?.len())
    /// # }
    /// ```
    pub fn blocking<T>(&self, work: impl FnOnce() -> T) -> T {
        blocking(work)
    }

    /// The text of a user's file, or of stdin for `-`, up to the limit on input.
    pub fn read_text(&self, path: &str) -> Result<String> {
        self.allow_local_files()?;
        if names_stdin(path) && !self.caller().has_streams() {
            return Err(Error::invalid("This call has no stdin"));
        }
        self.host().read_input(path, self.limits())
    }

    /// Replaces a user's file whole, so that an interruption leaves the old one. Its folder is made
    /// if need be, and a link to it and its permissions survive. A dry run writes nothing.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # fn save(cx: &Context) -> Result<()> {
    /// cx.write_file("notes/today.md", "Called back")
    /// # }
    /// ```
    pub fn write_file(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        self.allow_local_files()?;
        if self.is_dry_run() {
            return Ok(());
        }
        files::replace(&self.path(path), content.as_ref(), Access::Usual)
    }
}
