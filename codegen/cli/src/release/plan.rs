//! What must be written for a package to have CI and a release. `new` and `add-release` both use it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use agent_cli_sdk::__private::is_same_text;
use agent_cli_sdk::prelude::*;

use super::files::{ACTIONLINT, DIST_CONFIG, DIST_VERSION, Release};
use super::toml_file::TomlFile;
use super::{Package, Repository};
use crate::git;
use crate::project::Files;

const WORKFLOW: &str = ".github/workflows/release.yml";
const OTHER_ACTIONLINT: &str = ".github/actionlint.yml";
const GENERATE: &str = "dist generate";
const RENAME: &str = "Rename that workflow, and try again";
/// What lets the release call a workflow. A file without it is no edited copy of ours.
const CALLABLE: &str = "workflow_call";

pub struct Plan {
    root: PathBuf,
    /// The URL of the repository that releases are made in, if there is one.
    pub repository: Option<String>,
    /// The files to write, by their paths from the repository's root.
    pub files: Files,
    /// Files that are left alone, though they differ from what would be written.
    pub kept: Vec<String>,
    /// What the author must know or do.
    pub notes: Vec<String>,
    /// Commands for the author to run.
    pub next: Vec<String>,
    /// Whether cargo-dist is to write its workflow afterwards.
    pub runs_dist: bool,
}

impl Plan {
    /// `flag` is `--repository`. `files` are not on disk yet, and the plan takes them over.
    pub fn new(package: &Package, flag: Option<&str>, files: Files) -> Result<Self> {
        let mut plan = Self {
            root: package.root.clone(),
            repository: None,
            files,
            kept: Vec::new(),
            notes: Vec::from_iter(package.sdk_advice.clone()),
            next: Vec::new(),
            runs_dist: false,
        };
        let repository = plan.choose_repository(package, flag)?;
        plan.repository = repository.as_ref().map(Repository::url);
        let release = Release { package, repository: repository.as_ref() };
        plan.add_cargo_settings(release)?;
        plan.add_files(release)?;
        plan.arrange_workflow(release)?;
        Ok(plan)
    }

    pub fn paths(&self) -> Vec<String> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }

    /// Writes the files, has cargo-dist add its own, and returns the paths of them all.
    pub fn apply(&mut self, cx: &Context) -> Result<Vec<String>> {
        for (path, text) in &self.files {
            cx.write_file(self.root.join(path), text)?;
        }
        let mut written = self.paths();
        if self.runs_dist && self.run_dist() {
            written.push(WORKFLOW.to_owned());
        }
        Ok(written)
    }

    fn choose_repository(
        &mut self,
        package: &Package,
        flag: Option<&str>,
    ) -> Result<Option<Repository>> {
        let chosen = Repository::choose(flag, &self.root)?;
        let Some(stated) = &package.repository else {
            if chosen.is_none() {
                self.notes.push(
                    "A release needs a repository on GitHub. Once there is one, run \
                     `cargo agent-cli add-release --repository OWNER/NAME`; CI fails until then."
                        .to_owned(),
                );
            }
            return Ok(chosen);
        };
        let stated = Repository::parse(stated);
        let agrees = stated.as_ref().zip(chosen.as_ref()).is_some_and(|(a, b)| a.is_same(b));
        if flag.is_some() && !agrees {
            let message = "Cargo.toml names another repository; nothing was changed";
            return Err(Error::validation("invalid_argument", message)
                .param("--repository")
                .hint("Change `repository` there, or leave out --repository"));
        }
        if stated.is_none() {
            self.notes.push(
                "cargo-dist needs the root of a repository on GitHub. Set `repository` in Cargo.toml \
                 to https://github.com/OWNER/NAME, and run `cargo agent-cli add-release` again."
                    .to_owned(),
            );
        }
        Ok(stated)
    }

    fn add_cargo_settings(&mut self, release: Release) -> Result<()> {
        let Package { folder, workspace, .. } = release.package;
        if let Some(repository) = release.repository {
            let manifest = release.relative(&folder.join("Cargo.toml"));
            self.add_key(&manifest, &["package"], "repository", &repository.url())?;
            // A Homebrew formula must have one.
            self.add_key(&manifest, &["package"], "homepage", &repository.url())?;
        }

        // cargo-dist builds in the workspace's folder, so a member's own settings would not count.
        let manifest = release.relative(&workspace.join("Cargo.toml"));
        let toml = self.read_toml(&manifest)?;
        if ["workspace", "package"]
            .iter()
            .any(|table| toml.get(&[table, "metadata", "dist"]).is_some())
        {
            let message = format!("{manifest} has settings for cargo-dist; nothing was changed");
            return Err(Error::api("already_exists", message)
                .hint(format!("Move them to {DIST_CONFIG} with `dist migrate`, and try again")));
        }
        self.add_key(&manifest, &["profile", "dist"], "inherits", "release")?;

        // Where both names exist, cargo reads the old one.
        let has_old_name = workspace.join(".cargo/config").is_file();
        let config = if has_old_name { ".cargo/config" } else { ".cargo/config.toml" };
        let config = release.relative(&workspace.join(config));
        self.add_key(&config, &["env"], "AWS_LC_SYS_NO_JITTER_ENTROPY", "1")
    }

    fn add_files(&mut self, release: Release) -> Result<()> {
        // What an earlier run wrote before the repository was known is not the author's work.
        let earlier = Release { repository: None, ..release }.files()?;
        for (file, earlier) in release.files()?.into_iter().zip(earlier) {
            // actionlint reads only one of the two, and ours would win.
            if file.path == ACTIONLINT && self.read(OTHER_ACTIONLINT)?.is_some() {
                self.kept.push(OTHER_ACTIONLINT.to_owned());
                continue;
            }
            match self.read(&file.path)? {
                Some(text) if is_same_text(text.as_bytes(), &file.content) => {}
                Some(text) if !is_same_text(text.as_bytes(), &earlier.content) => {
                    if file.text().contains(CALLABLE) && !text.contains(CALLABLE) {
                        let path = file.path;
                        let message =
                            format!("A release needs the name {path}; nothing was changed");
                        return Err(Error::api("already_exists", message).hint(RENAME));
                    }
                    if file.path == DIST_CONFIG {
                        self.review_dist_config(&text, &release.package.name);
                    }
                    self.kept.push(file.path);
                }
                _ => self.write(&file.path, file.text().into_owned()),
            }
        }
        Ok(())
    }

    /// Says what the author's own settings for cargo-dist lack.
    fn review_dist_config(&mut self, text: &str, package: &str) {
        let Ok(config) = TomlFile::parse(text) else { return };
        let jobs = config.list(&["dist", "global-artifacts-jobs"]).unwrap_or_default();
        if !jobs.contains(&"./package") {
            self.notes.push(format!(
                "{DIST_CONFIG} does not call the new workflows. Under [dist], add \"./checks\" to \
                 local-artifacts-jobs, \"./package\" to global-artifacts-jobs and \"./publish\" to \
                 publish-jobs, and give that one `contents` and `id-token` to write in \
                 github-custom-job-permissions. Then run `{GENERATE}`."
            ));
        }
        if config.list(&["workspace", "packages"]).is_some_and(|it| !it.contains(&package)) {
            self.notes.push(format!(
                "{DIST_CONFIG} does not release {package}. These workflows serve one CLI in each \
                 repository."
            ));
        }
    }

    /// Decides who runs `dist generate`, which would overwrite a workflow that is there.
    fn arrange_workflow(&mut self, release: Release) -> Result<()> {
        if let Some(outer) = git::root(&self.root).filter(|it| *it != self.root) {
            self.notes.push(format!(
                "The project is inside the repository {}, and GitHub reads workflows only at a \
                 repository's root. In the project, either run `git init` or delete .github and \
                 {DIST_CONFIG}. Then run `cargo agent-cli add-release`.",
                outer.display()
            ));
            return Ok(());
        }
        let Some(workflow) = self.read(WORKFLOW)? else {
            self.runs_dist = release.repository.is_some();
            return Ok(());
        };
        if self.files.iter().any(|(path, _)| path == DIST_CONFIG) {
            let is_generated = workflow.lines().next().is_some_and(|it| it.contains("cargo-dist"));
            if !is_generated {
                let message = format!("cargo-dist would replace {WORKFLOW}; nothing was changed");
                return Err(Error::api("already_exists", message).hint(RENAME));
            }
            self.next.push(GENERATE.to_owned());
        }
        Ok(())
    }

    /// Whether it worked. If not, the author is told how to finish.
    fn run_dist(&mut self) -> bool {
        let mut dist = Command::new("dist");
        dist.args(["generate", "--mode=ci"]).current_dir(&self.root).stdin(Stdio::null());
        let cause = match dist.output() {
            Ok(output) if output.status.success() => return true,
            Ok(output) => format!("it failed: {}", String::from_utf8_lossy(&output.stderr).trim()),
            Err(cause) if cause.kind() == ErrorKind::NotFound => "it is not installed".to_owned(),
            Err(cause) => format!("it did not start: {cause}"),
        };
        self.notes.push(format!(
            "{WORKFLOW} is missing, and CI fails until it is there. cargo-dist writes it, but {cause}"
        ));
        self.next.push(format!("cargo install --locked cargo-dist@{DIST_VERSION}"));
        self.next.push(GENERATE.to_owned());
        false
    }

    fn add_key(&mut self, path: &str, tables: &[&str], key: &str, value: &str) -> Result<()> {
        let mut toml = self.read_toml(path)?;
        if toml.add(tables, key, value) {
            self.write(path, toml.text());
        }
        Ok(())
    }

    fn read_toml(&self, path: &str) -> Result<TomlFile> {
        TomlFile::parse(&self.read(path)?.unwrap_or_default())
            .map_err(|cause| Error::config("invalid_config", format!("Cannot use {path}: {cause}")))
    }

    /// The text that a file will have, by the plan so far.
    fn read(&self, path: &str) -> Result<Option<String>> {
        match self.files.iter().find(|(planned, _)| planned == path) {
            Some((_, text)) => Ok(Some(text.clone())),
            None => read_if_present(&self.root.join(path)),
        }
    }

    fn write(&mut self, path: &str, text: String) {
        match self.files.iter_mut().find(|(planned, _)| planned == path) {
            Some((_, planned)) => *planned = text,
            None => self.files.push((path.to_owned(), text)),
        }
    }
}

fn read_if_present(path: &Path) -> Result<Option<String>> {
    match std::fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("read", path, cause)),
    }
}
