//! A real process that cannot see the real home folder or environment.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use agent_cli_sdk::testing::Transcript;
use tempfile::TempDir;

/// One binary, with its own home folder and working folder. Clones share those.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sandbox {
    binary: PathBuf,
    root: Arc<TempDir>,
    vars: BTreeMap<String, String>,
}

impl Sandbox {
    /// With no variables but `HOME` and `PATH`, and on Windows the two that it cannot do without.
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        let root = Arc::new(TempDir::new().expect("a temporary folder"));
        let mut sandbox = Self { binary: binary.into(), root, vars: BTreeMap::new() };
        for folder in [sandbox.home(), sandbox.path("")] {
            std::fs::create_dir(folder).expect("a temporary folder");
        }
        let home = sandbox.home().display().to_string();
        if cfg!(windows) {
            let system = std::env::var("SystemRoot").unwrap_or_default();
            sandbox = sandbox.env("USERPROFILE", &home).env("SystemRoot", system);
        }
        sandbox.env("HOME", home).env("PATH", std::env::var("PATH").unwrap_or_default())
    }

    /// Sets a variable.
    pub fn env(mut self, name: &str, value: impl Into<String>) -> Self {
        self.vars.insert(name.to_owned(), value.into());
        self
    }

    /// The same folders and variables, for another program.
    pub fn with_binary(&self, binary: impl Into<PathBuf>) -> Self {
        Self { binary: binary.into(), ..self.clone() }
    }

    /// The home folder.
    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// A path in the working folder.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.path().join("work").join(path)
    }

    /// A command line, split as a shell would, with all three streams piped.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(shlex::split(line).expect("closed quotes")).current_dir(self.path(""));
        command.env_clear().envs(&self.vars);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a command line with nothing on stdin.
    pub fn run(&self, line: &str) -> Transcript {
        self.run_with_stdin(line, "")
    }

    /// Runs a command line, and writes `stdin` to it.
    pub fn run_with_stdin(&self, line: &str, stdin: impl Into<Vec<u8>>) -> Transcript {
        let mut child = self.command(line).spawn().expect("a program that starts");
        let (mut pipe, bytes) = (child.stdin.take().expect("a pipe"), stdin.into());
        std::thread::spawn(move || pipe.write_all(&bytes));
        self.transcript(line, &child.wait_with_output().expect("a program that ends"))
    }

    /// What a finished [`Sandbox::command`] did. Death by a signal is exit 255.
    pub fn transcript(&self, line: &str, output: &Output) -> Transcript {
        Transcript {
            command: format!("{} {line}", self.binary.file_stem().unwrap_or_default().display()),
            code: output.status.code().and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}
