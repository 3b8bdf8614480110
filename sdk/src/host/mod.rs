//! The outside world as a value, so that a test can supply its own.

mod env_file;
mod folders;
pub(crate) mod settings;

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use env_file::load_env_file;

use crate::base::json::decode_text;
use crate::base::{Limits, lock};
use crate::transport::Transport;

pub(crate) struct Host {
    /// Whether this is the real process, whose variables, terminal and signals may be used.
    pub(crate) is_process: bool,
    /// Variables that win over the process's.
    pub(crate) vars: Mutex<BTreeMap<String, String>>,
    /// What relative paths start from; empty for the process's working folder.
    pub(crate) cwd: PathBuf,
    pub(crate) terminal: Terminal,
    pub(crate) stdin: Mutex<Box<dyn BufRead + Send>>,
    pub(crate) stdout: Mutex<Box<dyn Write + Send>>,
    pub(crate) stderr: Mutex<Box<dyn Write + Send>>,
    /// Set up by the first request, unless a test has put a mock here.
    pub(crate) transport: OnceLock<Arc<dyn Transport>>,
}

/// Which streams a person is at.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Terminal {
    pub(crate) stdin: bool,
    pub(crate) stdout: bool,
    pub(crate) stderr: bool,
    /// The columns of stdout.
    pub(crate) width: Option<usize>,
}

impl Host {
    pub(crate) fn process() -> Self {
        let stdout = io::stdout().is_terminal();
        let size = stdout.then(|| console::Term::stdout().size_checked()).flatten();
        Self {
            is_process: true,
            vars: Mutex::default(),
            cwd: PathBuf::new(),
            terminal: Terminal {
                stdin: io::stdin().is_terminal(),
                stdout,
                stderr: io::stderr().is_terminal(),
                width: size.map(|(_, columns)| columns.into()),
            },
            stdin: Mutex::new(Box::new(BufReader::new(io::stdin()))),
            stdout: Mutex::new(Box::new(io::stdout())),
            stderr: Mutex::new(Box::new(io::stderr())),
            transport: OnceLock::new(),
        }
    }

    /// A wider pipe wakes its reader less often.
    pub(crate) fn widen_stdout_for(&self, bytes: usize) {
        const WIDE: usize = 1 << 20;
        if self.is_process && bytes > WIDE {
            #[cfg(target_os = "linux")]
            let _if_a_pipe = rustix::pipe::fcntl_setpipe_size(io::stdout(), WIDE);
        }
    }

    /// An empty variable counts as unset.
    pub(crate) fn env(&self, name: &str) -> Option<String> {
        let inherited = || {
            let value = self.is_process.then(|| std::env::var_os(name))??;
            Some(value.to_string_lossy().into_owned())
        };
        lock(&self.vars).get(name).cloned().or_else(inherited).filter(|value| !value.is_empty())
    }

    pub(crate) fn home(&self) -> Option<PathBuf> {
        if self.is_process { std::env::home_dir() } else { self.env("HOME").map(PathBuf::from) }
    }

    pub(crate) fn allows_colour(&self) -> bool {
        self.env("NO_COLOR").is_none() && self.takes_escapes()
    }

    pub(crate) fn takes_escapes(&self) -> bool {
        self.env("TERM").as_deref() != Some("dumb")
            // Asking is also what switches colour on in a Windows console.
            && (!cfg!(windows) || console::colors_enabled())
    }

    /// A user's file as text, or stdin for `-`. The error continues "Cannot read X: ".
    pub(crate) fn read_text(&self, path: &str, limits: &Limits) -> Result<String, String> {
        let mut bytes = Vec::new();
        let room = (limits.input_bytes as u64).saturating_add(1);
        let read = match path {
            "-" => lock(&self.stdin).as_mut().take(room).read_to_end(&mut bytes),
            _ => std::fs::File::open(self.cwd.join(path))
                .and_then(|file| file.take(room).read_to_end(&mut bytes)),
        };
        if read.map_err(|error| error.to_string())? > limits.input_bytes {
            return Err(limits.input_too_large());
        }
        decode_text(&bytes)
    }
}
