//! The machine that a CLI runs on, as a value, so that a test can supply its own.

mod caller;
mod clock;
mod config;
mod env_file;
mod lines;
mod policy;
mod precedence;
mod profile;
mod prompt;
mod settings;
mod signals;
mod status;
mod stopwatch;
mod streams;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use caller::Caller;
pub(crate) use clock::{Clock, SystemClock};
pub(crate) use env_file::load_env_file;
pub(crate) use lines::Lines;
pub(crate) use policy::{Layer, Policy, Rule, Rules, truth};
pub(crate) use precedence::Source;
pub(crate) use profile::{CallSettings, ChosenBy, PROFILE_RULE, Profile, is_profile_name};
pub(crate) use prompt::{Choice, Echo};
pub(crate) use settings::{Folders, Settings};
pub(crate) use signals::Signals;
pub(crate) use stopwatch::Stopwatch;
pub(crate) use streams::{EMPTY_PIPE, Stdout, Streams, Terminal, names_stdin};

#[derive(Clone)]
pub(crate) struct Host {
    /// Whether this is the real process, whose variables, terminal and signals may be used.
    pub(crate) is_process: bool,
    /// Variables that win over the process's.
    pub(crate) vars: BTreeMap<String, String>,
    /// The variables of `--env-file` or of an SDK client's options, which win over all others.
    pub(crate) env_file: BTreeMap<String, String>,
    /// Whether the caller has brought its own credentials, in `env_file`. This machine's profiles,
    /// logins and other sources of credentials are then out of its reach.
    pub(crate) is_tenant: bool,
    /// What relative paths start from; empty for the process's working folder.
    pub(crate) cwd: PathBuf,
    pub(crate) terminal: Terminal,
    pub(crate) streams: Arc<Streams>,
    pub(crate) signals: Arc<Signals>,
    pub(crate) clock: Arc<dyn Clock>,
}

impl Host {
    pub(crate) fn process() -> Self {
        Self {
            is_process: true,
            terminal: Terminal::of_process(),
            signals: Signals::new(true),
            ..Self::isolated(Streams::of_process())
        }
    }

    /// One with no variables and no terminal.
    pub(crate) fn isolated(streams: Streams) -> Self {
        Self {
            is_process: false,
            vars: BTreeMap::new(),
            env_file: BTreeMap::new(),
            is_tenant: false,
            cwd: PathBuf::new(),
            terminal: Terminal::default(),
            streams: Arc::new(streams),
            signals: Signals::new(false),
            clock: Arc::new(SystemClock),
        }
    }

    /// An empty variable counts as unset.
    pub(crate) fn env(&self, name: &str) -> Option<String> {
        match self.env_file.get(name) {
            Some(value) => Some(value.clone()).filter(|value| !value.is_empty()),
            None => self.exported(name),
        }
    }

    /// A variable as the CLI inherited it, whatever `--env-file` says.
    pub(crate) fn exported(&self, name: &str) -> Option<String> {
        let value = match self.vars.get(name) {
            Some(value) => value.clone(),
            None if self.is_process => std::env::var_os(name)?.to_string_lossy().into_owned(),
            None => return None,
        };
        Some(value).filter(|value| !value.is_empty())
    }

    pub(crate) fn home(&self) -> Option<PathBuf> {
        if self.is_process { std::env::home_dir() } else { self.env("HOME").map(PathBuf::from) }
    }

    pub(crate) fn wants_backtraces(&self) -> bool {
        self.env("RUST_BACKTRACE").is_some_and(|value| value != "0")
    }

    pub(crate) fn allows_colour(&self) -> bool {
        self.env("NO_COLOR").is_none() && self.takes_escapes()
    }

    pub(crate) fn takes_escapes(&self) -> bool {
        if self.env("TERM").as_deref() == Some("dumb") {
            return false;
        }
        if cfg!(windows) && self.is_process {
            // Asking is also what switches escapes on in a console. Either stream may be a pipe.
            return console::colors_enabled() || console::colors_enabled_stderr();
        }
        true
    }
}
