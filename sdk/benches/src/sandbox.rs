//! The world that every subject sees: one server, a scratch home and a clean environment.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::blob;
use crate::checks::Output;
use crate::orders::Lists;
use crate::rows::{Row, Work};
use crate::server::{Server, TOKEN};
use crate::stopwatch::{self, Sample};
use crate::subjects::Subject;
use crate::trust::Trust;

const PIPE_CAPACITY: usize = 64 * 1024;

pub struct Sandbox {
    programs: BTreeMap<Subject, PathBuf>,
    lists: Arc<Lists>,
    trust: Trust,
    server: Server,
    home: TempDir,
}

impl Sandbox {
    pub fn new(programs: BTreeMap<Subject, PathBuf>, lists: Lists) -> Result<Self> {
        let home = TempDir::with_prefix("agent-cli-bench-")?;
        let lists = Arc::new(lists);
        let trust = Trust::generate(home.path())?;
        let server = Server::start(lists.clone(), &trust)?;
        Ok(Self { programs, lists, trust, server, home })
    }

    pub fn body_bytes(&self, row: &Row) -> Option<usize> {
        let Work::Get(path) = row.work else { return None };
        self.lists.body(path).map(|body| body.len())
    }

    /// Runs a subject once and checks what it did.
    pub fn check(&self, row: &Row, subject: Subject) -> Result<()> {
        let mut stdout = Vec::new();
        self.run(row, subject, &mut stdout)?;
        let output =
            Output { subject, stdout, folder: self.home.path(), list_length: self.lists.length };
        (row.check)(&output).context("wrong output")
    }

    pub fn time(&self, row: &Row, subject: Subject) -> Result<Sample> {
        self.run(row, subject, &mut io::sink())?;
        stopwatch::last_sample(self.home.path())
    }

    fn run(&self, row: &Row, subject: Subject, stdout: &mut dyn Write) -> Result<()> {
        let home = self.home.path();
        match row.work {
            Work::Upload(_) => blob::provide_upload(home)?,
            Work::Download(_) => blob::remove_download(home)?,
            Work::Greet(_) | Work::Get(_) => {}
        }

        let base_url = if row.https { &self.server.https_url } else { &self.server.http_url };
        let stderr_file = home.join("stderr.txt");
        let mut child = stopwatch::command(&self.programs[&subject], home)?
            .args(subject.arguments(row, base_url))
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .envs(self.trust.variables.clone())
            .env("HOME", home)
            .env("BENCH_BASE_URL", base_url)
            .env("BENCH_TOKEN", TOKEN)
            .stdin(Stdio::null())
            // A pipe, as an agent would give it. The null device would make printing free.
            .stdout(Stdio::piped())
            .stderr(File::create(&stderr_file)?)
            .spawn()?;

        let pipe = child.stdout.take().context("stdout is not piped")?;
        io::copy(&mut BufReader::with_capacity(PIPE_CAPACITY, pipe), stdout)?;
        ensure!(child.wait()?.success(), "{}", fs::read_to_string(stderr_file)?.trim());
        Ok(())
    }
}
