//! Runs one subject on one row. What a row needs is set up at its first run, untimed.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::arguments::arguments;
use crate::build::checkout::Checkouts;
use crate::build::subjects::install_incur;
use crate::environment::{Environment, Login};
use crate::measure::drivers::{Driver, Language};
use crate::measure::github::{self, Project};
use crate::measure::{clean_build, mcp};
use crate::records::Records;
use crate::rows::checks::Output;
use crate::rows::{Method, Row};
use crate::server::blob;
use crate::server::orders::Lists;
use crate::stopwatch::Sample;
use crate::subject::Subject;
use crate::work::Work;

pub struct Runner {
    checkouts: Checkouts,
    programs: BTreeMap<Subject, PathBuf>,
    lists: Arc<Lists>,
    drivers: BTreeMap<(Subject, Language), Driver>,
    projects: BTreeMap<Subject, Project>,
    environment: Environment,
}

impl Runner {
    pub fn new(
        checkouts: Checkouts,
        mut programs: BTreeMap<Subject, PathBuf>,
        lists: Lists,
    ) -> Result<Self> {
        let lists = Arc::new(lists);
        let environment = Environment::new(lists.clone())?;
        for (&subject, program) in &mut programs {
            if subject != Subject::Curl {
                *program = environment.install(program)?;
            }
        }
        Ok(Self {
            checkouts,
            programs,
            lists,
            drivers: BTreeMap::new(),
            projects: BTreeMap::new(),
            environment,
        })
    }

    /// The size of the list that a row has fetched or read.
    pub fn body_bytes(&self, row: &Row) -> Option<usize> {
        match row.work {
            Work::Get(path) => self.lists.body(path).map(|body| body.len()),
            Work::ReadInput(file) => {
                self.environment.home().join(file).metadata().ok()?.len().try_into().ok()
            }
            _ => None,
        }
    }

    /// Runs a subject once and checks what it did.
    pub fn check(&mut self, row: &Row, subject: Subject) -> Result<Sample> {
        let mut stdout = Vec::new();
        let sample = self.run(row, subject, &mut stdout)?;
        let folder = match row.method {
            Method::Github(_) => &github::project_folder(self.checkouts.of(subject)),
            _ => self.environment.home(),
        };
        let output = Output { subject, stdout, folder, scale: self.lists.scale };
        (row.check)(&output).context("wrong output")?;
        Ok(sample)
    }

    pub fn time(&mut self, row: &Row, subject: Subject) -> Result<Sample> {
        self.run(row, subject, &mut io::sink())
    }

    fn run(&mut self, row: &Row, subject: Subject, stdout: &mut dyn Write) -> Result<Sample> {
        let checkout = self.checkouts.of(subject);
        let (answer, elapsed) = match row.method {
            Method::Process(login) => return self.process(row, subject, login, stdout),
            Method::Piped(records) => {
                let mut command = self.environment.timed_command(&self.programs[&subject])?;
                return self.with_records(&mut command, records, row, subject, stdout);
            }
            Method::Xargs => {
                let mut xargs = self.environment.timed_command(Path::new("xargs"))?;
                xargs.args(["-P", "8", "-L", "1"]).arg(&self.programs[&subject]);
                return self.with_records(&mut xargs, Records::Words, row, subject, stdout);
            }
            Method::Github(step) => {
                let project = match self.projects.entry(subject) {
                    Entry::Occupied(project) => project.into_mut(),
                    Entry::Vacant(place) => place.insert(Project::scaffold(
                        checkout,
                        &self.environment,
                        self.lists.scale,
                    )?),
                };
                return project.run(step, row.ours, &self.environment, stdout);
            }
            Method::CleanBuild(features) => {
                let args = arguments(subject, row, self.base_url(row));
                return clean_build::run(
                    subject,
                    checkout,
                    features,
                    &args,
                    &self.environment,
                    stdout,
                );
            }
            Method::McpStart => self.mcp(row, subject)?.start()?,
            Method::McpCall => self.mcp(row, subject)?.call()?,
            Method::McpBurst => {
                self.mcp(row, subject)?.burst(mcp::CALLS_AT_ONCE * self.lists.scale)?
            }
            Method::Driver(language, route, pace) => {
                self.driver(subject, language)?.get(route, pace, record_count(row)?)?
            }
        };
        serde_json::to_writer(stdout, &answer)?;
        Ok(elapsed.into())
    }

    fn process(
        &mut self,
        row: &Row,
        subject: Subject,
        login: Login,
        stdout: &mut dyn Write,
    ) -> Result<Sample> {
        if let (Subject::Incur, Entry::Vacant(place)) = (subject, self.programs.entry(subject)) {
            place.insert(install_incur(self.checkouts.of(subject))?);
        }
        let program = &self.programs[&subject];
        match row.work {
            Work::Upload(_) => blob::provide_upload(self.environment.home())?,
            Work::Download(_) => blob::remove_download(self.environment.home())?,
            Work::ReadInput(file) => self.lists.provide_input(self.environment.home(), file)?,
            _ => {}
        }
        if let Login::Stored = login {
            self.environment.log_in(subject, program, row.link)?;
        }
        let mut command = self.environment.timed_command(program)?;
        self.environment.connect(&mut command, subject, row.link, login);
        self.environment.time(command.args(arguments(subject, row, self.base_url(row))), stdout)
    }

    fn with_records(
        &self,
        command: &mut Command,
        records: Records,
        row: &Row,
        subject: Subject,
        stdout: &mut dyn Write,
    ) -> Result<Sample> {
        let stdin = records.open(record_count(row)?, self.environment.home())?;
        self.environment.connect(command, subject, row.link, Login::Variable);
        command.args(arguments(subject, row, self.base_url(row)));
        self.environment.time_with_stdin(command, stdin, stdout)
    }

    fn mcp(&self, row: &Row, subject: Subject) -> Result<mcp::Session> {
        let mut command = self.environment.command(&self.programs[&subject]);
        self.environment.connect(&mut command, subject, row.link, Login::Variable);
        mcp::Session::open(
            command.args(arguments(subject, row, self.base_url(row))),
            subject,
            row.work,
        )
    }

    fn driver(&mut self, subject: Subject, language: Language) -> Result<&mut Driver> {
        let cli = &self.programs[&subject];
        Ok(match self.drivers.entry((subject, language)) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(place) => {
                place.insert(Driver::start(language, subject, cli, &self.environment)?)
            }
        })
    }

    fn base_url(&self, row: &Row) -> &str {
        self.environment.server.base_url(row.link)
    }
}

fn record_count(row: &Row) -> Result<usize> {
    match row.work {
        Work::GetMany(count) | Work::WriteMany(count) => Ok(count),
        _ => bail!("{} makes only one call", row.name),
    }
}
