//! A project made from GitHub's description as a user would make it, and the CLIs built from it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::drivers::{self, Language};
use crate::build::cargo;
use crate::build::checkout::Checkout;
use crate::environment::Environment;
use crate::stopwatch::{self, Sample};
use crate::tools;

pub const COMMANDS: usize = 1234;
pub const CATALOG: &str = "src/api.catalog";
pub const GENERATED: &str = "generated";

const NAME: &str = "github";
/// No row sends a request. A fixed address keeps the catalog the same from run to run.
const BASE_URL: &str = "https://api.test";
const DOCUMENT: &str = "npm/node_modules/@octokit/openapi/generated/api.github.com.json";
const SETTINGS: &str = "agent-cli.toml";
const BINARIES: &str = "binaries";
const SKILLS_HOME: &str = ".agents";
const THREE_COMMANDS: [&str; 3] = ["issues list-for-repo", "issues get", "issues create"];

#[derive(Clone, Copy)]
pub enum Step {
    /// Run the release build that has this many commands.
    Run(Size),
    /// Ask the one that has them all to complete this line.
    Complete(&'static str),
    /// Run `cargo agent-cli` on a catalog that is behind.
    Import,
    /// Time the debug build after a change to the catalog, and then run what it made.
    Rebuild,
    /// Load the SDK that the one with all commands generates.
    LoadSdk(Language),
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Size {
    Three,
    All,
}

pub struct Project {
    folder: PathBuf,
    target: PathBuf,
    tool: PathBuf,
    /// The catalog with every command, as it was first imported.
    catalog: String,
    commands: usize,
    changes: usize,
    release_builds: BTreeMap<Size, PathBuf>,
    has_debug_build: bool,
}

impl Project {
    pub fn scaffold(checkout: &Checkout, environment: &Environment, scale: usize) -> Result<Self> {
        let mut document = tools::data(DOCUMENT)?;
        let target = target_folder(checkout);
        cargo::build_without_lto(&checkout.root.join("codegen/cli"), &target)?;
        let tool = environment.install(&target.join("release/cargo-agent-cli"))?;
        if !checkout.is_revision {
            remove_folder(&target.join(BINARIES))?;
        }

        if scale > 1 {
            document = enlarge(&document, scale, &target)?;
        }
        let folder = project_folder(checkout);
        remove_folder(&folder)?;
        let mut new = environment.command(&tool);
        new.args(["new", NAME, "--base-url", BASE_URL]).arg("--from").arg(document);
        new.arg("--sdk-path").arg(&checkout.root).arg("--dir").arg(&folder);
        tools::succeed(&mut new)?;
        // So that it is built from the versions that the tool was, and not from the day's newest.
        fs::copy(checkout.root.join("Cargo.lock"), folder.join("Cargo.lock"))?;
        let catalog = fs::read_to_string(folder.join(CATALOG))?;
        Ok(Self {
            folder,
            target,
            tool,
            catalog,
            commands: COMMANDS * scale,
            changes: 0,
            release_builds: BTreeMap::new(),
            has_debug_build: false,
        })
    }

    pub fn run(
        &mut self,
        step: Step,
        args: &[&str],
        environment: &Environment,
        stdout: &mut dyn Write,
    ) -> Result<Sample> {
        let program = match step {
            Step::Run(size) => {
                remove_folder(&self.folder.join(GENERATED))?;
                remove_folder(&environment.home().join(SKILLS_HOME))?;
                self.release_build(size, environment)?
            }
            Step::Complete(_) => self.release_build(Size::All, environment)?,
            Step::Import => {
                self.change_catalog()?;
                self.tool.clone()
            }
            Step::LoadSdk(language) => {
                let cli = self.release_build(Size::All, environment)?;
                return drivers::load_sdk(language, &cli, environment, stdout);
            }
            Step::Rebuild => return self.rebuild(args, environment, stdout),
        };
        let mut command = environment.timed_command(&program)?;
        if let Step::Complete(line) = step {
            command.env("AGENT_CLI_COMPLETE", line);
        }
        environment.time(command.current_dir(&self.folder).args(args), stdout)
    }

    /// Built once. Both sizes come from this one project, so only their catalogs differ.
    fn release_build(&mut self, size: Size, environment: &Environment) -> Result<PathBuf> {
        if let Some(binary) = self.release_builds.get(&size) {
            return Ok(binary.clone());
        }
        let count = match size {
            Size::Three => {
                self.import_only(&THREE_COMMANDS, environment)?;
                THREE_COMMANDS.len()
            }
            Size::All => {
                self.restore_catalog()?;
                self.commands
            }
        };
        let found = command_names(&self.folder)?.len();
        ensure!(found == count, "the catalog has {found} commands, not {count}");
        let binary = environment.install(&self.build_unless_kept()?)?;
        self.restore_catalog()?;
        self.release_builds.insert(size, binary.clone());
        Ok(binary)
    }

    /// A binary is kept under the checksum of its catalog, for later runs on the same revision.
    fn build_unless_kept(&self) -> Result<PathBuf> {
        let checksum = crc32fast::hash(&fs::read(self.folder.join(CATALOG))?);
        let folder = self.target.join(BINARIES).join(format!("{checksum:08x}"));
        let binary = folder.join(NAME);
        if !binary.exists() {
            cargo::build_without_lto(&self.folder, &self.target)?;
            fs::create_dir_all(folder)?;
            fs::rename(self.target.join("release").join(NAME), &binary)?;
        }
        Ok(binary)
    }

    fn import_only(&self, commands: &[&str], environment: &Environment) -> Result<()> {
        let path = self.folder.join(SETTINGS);
        let settings = fs::read_to_string(&path)?;
        fs::write(&path, format!("include = {}\n{settings}", json!(commands)))?;
        let import =
            tools::succeed(environment.command(&self.tool).current_dir(&self.folder).arg("import"));
        fs::write(&path, settings)?;
        import.map(drop)
    }

    fn rebuild(
        &mut self,
        args: &[&str],
        environment: &Environment,
        stdout: &mut dyn Write,
    ) -> Result<Sample> {
        if !self.has_debug_build {
            let mut build = Command::new(cargo::program());
            cargo::run(cargo::debug_build(&mut build, &self.folder, &self.target))?;
            self.has_debug_build = true;
        }
        self.change_catalog()?;
        // In the real home, where cargo keeps its registry.
        let mut timed = stopwatch::command(cargo::program())?;
        cargo::debug_build(&mut timed, &self.folder, &self.target);
        let sample = environment.time(&mut timed, stdout)?;
        let binary = self.target.join("debug").join(NAME);
        stdout.write_all(&tools::succeed(environment.command(&binary).args(args))?)?;
        Ok(sample)
    }

    fn restore_catalog(&self) -> Result<()> {
        Ok(fs::write(self.folder.join(CATALOG), &self.catalog)?)
    }

    /// To text that it never had, so that the compiler can reuse nothing made from it.
    fn change_catalog(&mut self) -> Result<()> {
        self.changes += 1;
        let url = base_url(&self.catalog)?;
        let changed = self.catalog.replacen(&url, &format!("{url}/v{}", self.changes), 1);
        Ok(fs::write(self.folder.join(CATALOG), changed)?)
    }
}

/// Writes a description that has each operation `scale` times, under prefixes, in the same groups.
fn enlarge(document: &Path, scale: usize, folder: &Path) -> Result<PathBuf> {
    let mut description: Value = serde_json::from_slice(&fs::read(document)?)?;
    let paths = description["paths"].as_object_mut().context("the description has no paths")?;
    for (path, item) in paths.clone() {
        for copy in 1..scale {
            let mut item = item.clone();
            for operation in item.as_object_mut().into_iter().flat_map(|it| it.values_mut()) {
                if let Some(Value::String(id)) = operation.get_mut("operationId") {
                    id.push_str(&format!("-copy{copy}"));
                }
            }
            paths.insert(format!("/copy{copy}{path}"), item);
        }
    }
    let enlarged = folder.join("enlarged.json");
    fs::write(&enlarged, serde_json::to_vec(&description)?)?;
    Ok(enlarged)
}

/// Made afresh by each run, but in the same place, so that its dependencies stay built.
pub fn project_folder(checkout: &Checkout) -> PathBuf {
    target_folder(checkout).join("project")
}

pub fn base_url(catalog: &str) -> Result<String> {
    field(catalog.lines().next().unwrap_or_default(), "base_url")
}

pub fn command_names(project: &Path) -> Result<Vec<String>> {
    let catalog = fs::read_to_string(project.join(CATALOG))?;
    let commands = catalog.lines().filter(|line| line.starts_with("command "));
    commands.map(|line| field(line, "name")).collect()
}

/// A catalog's line is a key, a tab, and JSON.
fn field(line: &str, name: &str) -> Result<String> {
    let (key, json) = line.split_once('\t').context("not a line of a catalog")?;
    let entry: Value = serde_json::from_str(json)?;
    Ok(entry[name].as_str().with_context(|| format!("{key} has no {name}"))?.to_owned())
}

/// Apart from the other builds, whose profile differs.
fn target_folder(checkout: &Checkout) -> PathBuf {
    checkout.target().join("bench-github")
}

fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
