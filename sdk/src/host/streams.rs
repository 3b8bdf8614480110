//! The standard streams, and which of them a person is at.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::Host;
use super::status::Stderr;
use crate::base::files::Spool;
use crate::base::text::decode_text;
use crate::base::{Error, Limits, Result, blocking, lock};

/// Nothing is what a failed producer leaves, and it must not replace a value or a file.
pub(crate) const EMPTY_PIPE: &str = "it is empty; the command before this may have failed";

pub(crate) struct Streams {
    pub(super) stdin: Mutex<Box<dyn BufRead + Send>>,
    stdout: Mutex<Box<dyn Write + Send>>,
    pub(super) stderr: Mutex<Stderr>,
    /// Whether all of stdin has gone to one use. A second would silently get nothing.
    is_stdin_spent: AtomicBool,
    /// The pipes that were read for an upload, by their paths.
    spools: Mutex<HashMap<String, Spool>>,
    /// How long all writes to stdout have taken.
    pub(super) time_printing: Mutex<Duration>,
}

impl Streams {
    pub(crate) fn new(
        stdin: impl BufRead + Send + 'static,
        stdout: impl Write + Send + 'static,
        stderr: impl Write + Send + 'static,
    ) -> Self {
        Self {
            stdin: Mutex::new(Box::new(stdin)),
            stdout: Mutex::new(Box::new(stdout)),
            stderr: Mutex::new(Stderr::new(stderr)),
            is_stdin_spent: AtomicBool::new(false),
            spools: Mutex::default(),
            time_printing: Mutex::default(),
        }
    }

    pub(super) fn of_process() -> Self {
        Self::new(BufReader::new(io::stdin()), io::stdout(), io::stderr())
    }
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

impl Terminal {
    pub(super) fn of_process() -> Self {
        let stdout = io::stdout().is_terminal();
        let size = stdout.then(|| console::Term::stdout().size_checked()).flatten();
        Self {
            stdin: io::stdin().is_terminal(),
            stdout,
            stderr: io::stderr().is_terminal(),
            width: size.map(|(_, columns)| columns.into()),
        }
    }
}

/// Locks for each write alone, as a stream of records waits between them.
pub(crate) struct Stdout<'a>(&'a Host);

impl Stdout<'_> {
    fn timed<T>(&self, print: impl FnOnce(&mut dyn Write) -> T) -> T {
        let started = Instant::now();
        let result = print(&mut *lock(&self.0.streams.stdout));
        *lock(&self.0.streams.time_printing) += started.elapsed();
        result
    }
}

impl Write for Stdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const WIDE_PIPE: usize = 1 << 20;
        // A wider pipe wakes its reader less often.
        if self.0.is_process && bytes.len() > WIDE_PIPE {
            #[cfg(target_os = "linux")]
            let _if_a_pipe = rustix::pipe::fcntl_setpipe_size(io::stdout(), WIDE_PIPE);
        }
        if !self.0.terminal.stdout {
            return self.timed(|stdout| stdout.write(bytes));
        }
        let mut stderr = lock(&self.0.streams.stderr);
        stderr.clear_status();
        let written = self.timed(|stdout| stdout.write(bytes))?;
        if let Some(last) = bytes[..written].last() {
            stderr.is_mid_line = *last != b'\n';
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.timed(|stdout| stdout.flush())
    }
}

impl Host {
    pub(crate) fn stdout(&self) -> Stdout<'_> {
        Stdout(self)
    }

    /// The next line of stdin without its line break, unless the input has ended.
    pub(super) fn read_line(&self) -> io::Result<Option<String>> {
        lock(&self.streams.stdin).as_mut().lines().next().transpose()
    }

    /// The text of a caller's file, or of stdin for `-`.
    pub(crate) fn read_input(&self, path: &str, limits: &Limits) -> Result<String> {
        let source = if path == "-" { "stdin" } else { path };
        let text = self.read_text(path, limits);
        text.map_err(|cause| Error::invalid(format!("Cannot read {source}: {cause}")))
    }

    /// Like [`Host::read_input`], with an error that continues "Cannot read X: ".
    pub(crate) fn read_text(&self, path: &str, limits: &Limits) -> Result<String, String> {
        decode_text(&self.read_bytes(path, limits)?)
    }

    /// Like [`Host::read_text`], for content of any kind.
    pub(crate) fn read_bytes(&self, path: &str, limits: &Limits) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let room = (limits.input_bytes as u64).saturating_add(1);
        let read = self.read_with(path, |source| source.take(room).read_to_end(&mut bytes));
        if read.map_err(|error| error.to_string())? > limits.input_bytes {
            return Err(limits.input_too_large());
        }
        Ok(bytes)
    }

    /// Whether `path` can be read only once: it is stdin, a FIFO, or the shell's `<(…)`.
    pub(crate) fn is_pipe(&self, path: &str) -> bool {
        #[cfg(unix)]
        if blocking(|| self.cwd.join(path).metadata())
            .is_ok_and(|it| std::os::unix::fs::FileTypeExt::is_fifo(&it.file_type()))
        {
            return true;
        }
        names_stdin(path)
    }

    /// All that the pipe at `path` gives. It is read the first time, and kept.
    pub(crate) fn spool(&self, path: &str) -> io::Result<Spool> {
        let mut spools = lock(&self.streams.spools);
        if let Some(spool) = spools.get(path) {
            return Ok(spool.clone());
        }
        let spool = self.read_with(path, Spool::fill)?;
        if spool.len == 0 {
            return Err(io::Error::other(EMPTY_PIPE));
        }
        spools.insert(path.to_owned(), spool.clone());
        Ok(spool)
    }

    fn read_with<T>(
        &self,
        path: &str,
        read: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<T> {
        if !names_stdin(path) {
            return blocking(|| read(&mut File::open(self.cwd.join(path))?));
        }
        self.claim_stdin()?;
        blocking(|| read(&mut *lock(&self.streams.stdin)))
    }

    pub(super) fn claim_stdin(&self) -> io::Result<()> {
        if self.streams.is_stdin_spent.swap(true, Ordering::Relaxed) {
            return Err(io::Error::other("stdin has been read already, for something else"));
        }
        Ok(())
    }
}

pub(crate) fn names_stdin(path: &str) -> bool {
    matches!(path, "-" | "/dev/stdin" | "/dev/fd/0")
}
