//! Runs one row in its way. What a row needs is set up at its first run, which is not timed.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::checks::Output;
use crate::drivers::{Driver, Language};
use crate::github::Project;
use crate::orders::Lists;
use crate::rows::{Login, Row, Way, Work};
use crate::stopwatch::Sample;
use crate::subjects::Subject;
use crate::world::World;
use crate::{blob, build, clean_build, github, mcp};

pub struct Sandbox {
    programs: BTreeMap<Subject, PathBuf>,
    lists: Arc<Lists>,
    drivers: BTreeMap<Language, Driver>,
    github: Option<Project>,
    world: World,
}

impl Sandbox {
    pub fn new(programs: BTreeMap<Subject, PathBuf>, lists: Lists) -> Result<Self> {
        let lists = Arc::new(lists);
        let world = World::new(lists.clone())?;
        Ok(Self { programs, lists, drivers: BTreeMap::new(), github: None, world })
    }

    pub fn body_bytes(&self, row: &Row) -> Option<usize> {
        let Work::Get(path) = row.work else { return None };
        self.lists.body(path).map(|body| body.len())
    }

    /// Runs a subject once and checks what it did.
    pub fn check(&mut self, row: &Row, subject: Subject) -> Result<Sample> {
        let mut stdout = Vec::new();
        let sample = self.run(row, subject, &mut stdout)?;
        let folder = match row.way {
            Way::Github(_) => &github::project_folder(),
            _ => self.world.home(),
        };
        let output = Output { subject, stdout, folder, scale: self.lists.scale };
        (row.check)(&output).context("wrong output")?;
        Ok(sample)
    }

    pub fn time(&mut self, row: &Row, subject: Subject) -> Result<Sample> {
        self.run(row, subject, &mut io::sink())
    }

    fn run(&mut self, row: &Row, subject: Subject, stdout: &mut dyn Write) -> Result<Sample> {
        let (answer, elapsed) = match row.way {
            Way::Process(login) => return self.process(row, subject, login, stdout),
            Way::Github(step) => {
                let project = match &mut self.github {
                    Some(project) => project,
                    none => none.insert(Project::scaffold(&self.world, self.lists.scale)?),
                };
                return project.run(step, row.ours, &self.world, stdout);
            }
            Way::CleanBuild(features) => {
                let args = subject.arguments(row, self.base_url(row));
                return clean_build::run(subject, features, &args, &self.world, stdout);
            }
            Way::McpStart => self.mcp(row, subject)?.start()?,
            Way::McpCall => self.mcp(row, subject)?.call()?,
            Way::McpBurst => {
                self.mcp(row, subject)?.burst(mcp::CALLS_AT_ONCE * self.lists.scale)?
            }
            Way::Driver(language, route) => {
                let Work::Greet(name) = row.work else { bail!("a driver only greets") };
                self.driver(language)?.greet(route, name)?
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
            place.insert(build::install_incur()?);
        }
        let (program, base_url) = (&self.programs[&subject], self.base_url(row));
        match row.work {
            Work::Upload(_) => blob::provide_upload(self.world.home())?,
            Work::Download(_) => blob::remove_download(self.world.home())?,
            Work::ReadInput => self.lists.provide_input(self.world.home())?,
            Work::Greet(_) | Work::Get(_) => {}
        }
        if let Login::Stored = login {
            self.world.log_in(program, base_url)?;
        }
        let mut command = self.world.timed_command(program)?;
        self.world.connect(&mut command, base_url, login);
        self.world.time(command.args(subject.arguments(row, base_url)), stdout)
    }

    fn mcp(&self, row: &Row, subject: Subject) -> Result<mcp::Session> {
        let mut command = self.world.command(&self.programs[&subject]);
        self.world.connect(&mut command, self.base_url(row), Login::Variable);
        mcp::Session::open(
            command.args(subject.arguments(row, self.base_url(row))),
            subject,
            row.work,
        )
    }

    fn driver(&mut self, language: Language) -> Result<&mut Driver> {
        let cli = &self.programs[&Subject::Ours];
        Ok(match self.drivers.entry(language) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(place) => place.insert(Driver::start(language, cli, &self.world)?),
        })
    }

    fn base_url(&self, row: &Row) -> &str {
        if row.https { &self.world.server.https_url } else { &self.world.server.http_url }
    }
}
