//! Runs a CLI inside a test, with its own environment, home folder and server.
//!
//! ```
//! use agent_cli_sdk::prelude::*;
//! use agent_cli_sdk::testing::Harness;
//!
//! /// Show an order.
//! #[command(get = "/orders/{id}")]
//! struct Get {
//!     /// Order ID.
//!     #[arg(positional)]
//!     id: String,
//! }
//!
//! let cli = Cli::new("acme", "1.0.0").base_url("https://api.test").commands(commands![Get]);
//! let acme = Harness::new(cli).on("GET /orders/7", 200, json!({"id": "7"}));
//!
//! let transcript = acme.run("get 7");
//! assert_eq!(transcript.code, 0);
//! assert_eq!(transcript.data()["id"], "7");
//! assert_eq!(acme.requests()[0].uri(), "https://api.test/orders/7");
//! ```

#![expect(clippy::expect_used, reason = "a test that cannot be set up should stop")]

mod mock;
mod transcript;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use tempfile::TempDir;

pub use mock::response;
pub use transcript::Transcript;

use self::mock::Mock;
use crate::base::shell::Shell;
use crate::base::{Result, lock};
use crate::call::app::App;
use crate::cli::Cli;
use crate::front::argv::{CommandLine, STACK_BYTES};
use crate::host::{Host, Streams, Terminal};
use crate::transport::{Request, Response, Transport};

/// A CLI in a world of its own. It inherits no variables, and reaches no network unless told to.
#[derive(Clone, Debug)]
#[must_use]
pub struct Harness {
    app: Arc<App>,
    root: Arc<TempDir>,
    vars: BTreeMap<String, String>,
    stdin: Vec<u8>,
    terminal: Terminal,
    mock: Option<Mock>,
}

impl Harness {
    /// With an empty home folder and an empty working folder, which last until it is dropped.
    pub fn new(cli: Cli) -> Self {
        let harness = Self {
            app: cli.into_app(),
            root: Arc::new(TempDir::new().expect("a temporary folder")),
            vars: BTreeMap::new(),
            stdin: Vec::new(),
            terminal: Terminal::default(),
            mock: Some(Mock::default()),
        };
        for folder in [harness.home(), harness.path("")] {
            std::fs::create_dir(folder).expect("a temporary folder");
        }
        let home = harness.home().to_string_lossy().into_owned();
        harness.env("HOME", home)
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: impl Into<String>) -> Self {
        self.vars.insert(name.to_owned(), value.into());
        self
    }

    /// Sets what each run finds on stdin.
    pub fn stdin(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.stdin = bytes.into();
        self
    }

    /// Runs as if at a terminal with this many columns.
    pub fn terminal(mut self, width: usize) -> Self {
        self.terminal = Terminal { stdin: true, stdout: true, stderr: true, width: Some(width) };
        self
    }

    /// Runs as if at a terminal, where each run's prompts get these answers in turn: some text, `y`
    /// or `n`, or the label of a choice. The transcript shows each question with its answer.
    pub fn answers(self, answers: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let lines: String = answers.into_iter().map(|it| format!("{}\n", it.as_ref())).collect();
        let width = self.terminal.width.unwrap_or(80);
        self.terminal(width).stdin(lines)
    }

    /// Answers a request such as `GET /orders` with JSON. The query must match only if `request`
    /// has one. A later rule wins over an earlier one.
    pub fn on(self, request: &str, status: u16, body: Value) -> Self {
        let wanted = request.to_owned();
        self.rule(move |request| {
            let (method, uri) = (request.method(), request.uri());
            let target =
                if wanted.contains('?') { uri.path_and_query()?.as_str() } else { uri.path() };
            (wanted == format!("{method} {target}")).then(|| Ok(response(status, body.to_string())))
        })
    }

    /// Answers every request with a function.
    pub fn mock(
        self,
        server: impl Fn(&Request) -> Result<Response> + Send + Sync + 'static,
    ) -> Self {
        self.rule(move |request| Some(server(request)))
    }

    fn rule(
        mut self,
        rule: impl Fn(&Request) -> Option<Result<Response>> + Send + Sync + 'static,
    ) -> Self {
        self.mock.get_or_insert_default().rules.push(Arc::new(rule));
        self
    }

    /// Sends requests over the network, for a test with a real server.
    pub fn network(self) -> Self {
        Self { mock: None, ..self }
    }

    /// The requests that the mock has received since this was last called.
    pub fn requests(&self) -> Vec<Request> {
        self.mock
            .as_ref()
            .map(|mock| std::mem::take(&mut *lock(&mock.requests)))
            .unwrap_or_default()
    }

    /// The home folder.
    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// A path in the working folder.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.path().join("work").join(path)
    }

    /// Runs a command line, without the CLI's name. It is split as a POSIX shell would.
    pub fn run(&self, line: &str) -> Transcript {
        self.run_args(shlex::split(line).expect("closed quotes"))
    }

    /// Runs these arguments as they are.
    pub fn run_args(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Transcript {
        let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
        let (stdout, stderr) = (Capture::default(), Capture::default());
        let mock = self.mock.clone().map(|mock| Arc::new(mock) as Arc<dyn Transport>);
        let streams = Streams::new(Cursor::new(self.stdin.clone()), stdout.clone(), stderr.clone());
        let host = Host {
            vars: self.vars.clone(),
            cwd: self.path(""),
            terminal: self.terminal,
            ..Host::isolated(streams)
        };
        let command_line = CommandLine { mock, ..CommandLine::new(Arc::clone(&self.app), host) };
        // On its own thread, so that async tests can call this too.
        let code = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let run = thread.spawn_scoped(scope, || command_line.run(&args));
            run.expect("a thread").join().expect("panics become errors")
        });
        let words =
            args.iter().map(|arg| format!(" {}", Shell::Posix.quote(&arg.to_string_lossy())));
        let command = format!("{}{}", self.app.program(), words.collect::<String>());
        Transcript { command, code, stdout: stdout.text(), stderr: stderr.text() }
    }
}

#[derive(Clone, Default)]
struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    fn text(&self) -> String {
        String::from_utf8_lossy(&lock(&self.0)).into_owned()
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
