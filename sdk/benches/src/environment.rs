//! What every subject sees: one server, a scratch home and a clean environment.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::server::certificates::Certificates;
use crate::server::orders::Lists;
use crate::server::{ANONYMOUS, HOST, Link, Server, TOKEN};
use crate::stopwatch::{self, Sample};
use crate::subject::Subject;
use crate::tools;

const PIPE_CAPACITY: usize = 64 * 1024;
const BASE_URL_VARIABLE: &str = "BENCH_BASE_URL";
const TOKEN_VARIABLE: &str = "BENCH_TOKEN";

/// Where the token comes from.
#[derive(Clone, Copy)]
pub enum Login {
    Variable,
    Stored,
    None,
}

pub struct Environment {
    pub server: Server,
    certificates: Certificates,
    home: TempDir,
}

impl Environment {
    pub fn new(lists: Arc<Lists>) -> Result<Self> {
        let home = TempDir::with_prefix("agent-cli-bench-")?;
        let certificates = Certificates::generate(HOST, home.path())?;
        Ok(Self { server: Server::start(lists, &certificates)?, certificates, home })
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Returns a fresh copy of `program`. How a file lies in the page cache changes the time that it
    /// takes to start, so a build from an earlier run would be slower than the same one made now.
    pub fn install(&self, program: &Path) -> Result<PathBuf> {
        let folder = TempDir::with_prefix_in("bin-", self.home())?.keep();
        let copy = folder.join(program.file_name().context("a program needs a name")?);
        fs::copy(program, &copy)?;
        // Otherwise the kernel would write it out during a timed run.
        File::open(&copy)?.sync_all()?;
        Ok(copy)
    }

    pub fn command(&self, program: &Path) -> Command {
        self.isolate(Command::new(program))
    }

    /// A command for [`Self::time`].
    pub fn timed_command(&self, program: &Path) -> Result<Command> {
        Ok(self.isolate(stopwatch::command(program)?))
    }

    /// Points a command at the server, with the token in the place that `login` names.
    pub fn connect(&self, command: &mut Command, subject: Subject, link: Link, login: Login) {
        let base_url = self.server.base_url(link);
        command.env(BASE_URL_VARIABLE, base_url);
        if link == Link::SlowConnection {
            command.env("HTTPS_PROXY", &self.server.proxy_url);
        }
        match login {
            Login::Variable => command.env(TOKEN_VARIABLE, TOKEN),
            Login::Stored => command.env("HOME", self.logged_in_home(subject)),
            Login::None => command.env(BASE_URL_VARIABLE, format!("{base_url}{ANONYMOUS}")),
        };
    }

    /// Has `cli` store the token, once, in a home that the other rows and subjects do not see.
    pub fn log_in(&self, subject: Subject, cli: &Path, link: Link) -> Result<()> {
        let home = self.logged_in_home(subject);
        if home.exists() {
            return Ok(());
        }
        fs::create_dir(&home)?;
        let token_file = home.join("token.txt");
        fs::write(&token_file, TOKEN)?;
        let mut login = self.command(cli);
        self.connect(&mut login, subject, link, Login::Stored);
        login.args(["auth", "login", "--with-token"]).stdin(File::open(token_file)?);
        tools::succeed(&mut login).map(drop)
    }

    /// Runs a stopwatch's command to its end.
    pub fn time(&self, command: &mut Command, stdout: &mut dyn Write) -> Result<Sample> {
        self.time_with_stdin(command, Stdio::null(), stdout)
    }

    pub fn time_with_stdin(
        &self,
        command: &mut Command,
        stdin: Stdio,
        stdout: &mut dyn Write,
    ) -> Result<Sample> {
        let stderr_file = self.home().join("stderr.txt");
        let mut child = command
            .stdin(stdin)
            // A pipe, as an agent would give it. The null device would make printing free.
            .stdout(Stdio::piped())
            .stderr(File::create(&stderr_file)?)
            .spawn()?;

        let pipe = child.stdout.take().context("stdout is not piped")?;
        io::copy(&mut BufReader::with_capacity(PIPE_CAPACITY, pipe), stdout)?;
        ensure!(child.wait()?.success(), "{}", fs::read_to_string(stderr_file)?.trim());
        stopwatch::last_sample(command)
    }

    fn logged_in_home(&self, subject: Subject) -> PathBuf {
        self.home().join(format!("logged-in-{subject}"))
    }

    fn isolate(&self, mut command: Command) -> Command {
        command
            .current_dir(self.home())
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .envs(self.certificates.variables.clone())
            .env("HOME", self.home());
        command
    }
}
