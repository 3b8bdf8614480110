//! A copy of this repository: the working tree, or a git revision.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::subject::Subject;
use crate::tools;

pub struct Checkout {
    pub root: PathBuf,
    /// A revision's SDK never changes, so a later run may use what was built from it.
    pub is_revision: bool,
}

impl Checkout {
    pub fn working_tree() -> Self {
        // The value at run time comes first, because cargo does not rebuild a tree that was copied.
        let benches = env::var_os("CARGO_MANIFEST_DIR");
        let mut root = PathBuf::from(benches.unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
        root.pop();
        root.pop();
        Self { root, is_revision: false }
    }

    /// Unpacked once for each commit, in a place that every working tree finds.
    pub fn revision(revision: &str) -> Result<Self> {
        let mut resolve = git();
        resolve.args(["rev-parse", "--verify", "--end-of-options"]);
        let commit = tools::succeed(resolve.arg(format!("{revision}^{{commit}}")))
            .with_context(|| format!("`{revision}` names no commit"))?;
        let commit = str::from_utf8(&commit)?.trim();

        let revisions = cache_folder().join("revisions");
        let root = revisions.join(commit);
        if !root.exists() {
            fs::create_dir_all(&revisions)?;
            // Renamed when it is whole, so that an interrupted run leaves no part of a tree.
            let scratch = TempDir::new_in(&revisions)?;
            fs::rename(unpack(commit, scratch.path())?, &root)?;
        }

        // Both sides run today's program, so that only their SDKs differ.
        let checkout = Self { root, is_revision: true };
        let program = |checkout: &Self| checkout.sources(Subject::Ours).join("src/main.rs");
        copy_if_changed(&program(&Self::working_tree()), &program(&checkout))?;
        Ok(checkout)
    }

    pub fn target(&self) -> PathBuf {
        self.root.join("target")
    }

    pub fn sources(&self, subject: Subject) -> PathBuf {
        self.root.join("sdk/benches/subjects").join(subject.folder_name())
    }

    pub fn copy_sources(&self, subject: Subject, package: &Path, files: &[&str]) -> Result<()> {
        fs::create_dir_all(package.join("src"))?;
        for file in files {
            copy_if_changed(&self.sources(subject).join(file), &package.join(file))?;
        }
        Ok(())
    }
}

/// The checkouts of one run.
pub struct Checkouts {
    working_tree: Checkout,
    baseline: Option<Checkout>,
}

impl Checkouts {
    pub fn new(against: Option<&str>) -> Result<Self> {
        let baseline = against.map(Checkout::revision).transpose()?;
        Ok(Self { working_tree: Checkout::working_tree(), baseline })
    }

    /// The one that `subject` is built from.
    pub fn of(&self, subject: Subject) -> &Checkout {
        match (subject, &self.baseline) {
            (Subject::Baseline, Some(baseline)) => baseline,
            _ => &self.working_tree,
        }
    }
}

/// Outside the working tree, where cargo does not find our `.cargo/config.toml`.
pub fn cache_folder() -> PathBuf {
    env::temp_dir().join("agent-cli-bench")
}

/// Returns the folder, inside `scratch`, that has the commit's files.
fn unpack(commit: &str, scratch: &Path) -> Result<PathBuf> {
    let archive = scratch.join("tree.tar");
    tools::succeed(git().args(["archive", "--prefix=tree/", "-o"]).arg(&archive).arg(commit))?;
    tools::succeed(Command::new("tar").current_dir(scratch).arg("-xf").arg(archive))?;
    Ok(scratch.join("tree"))
}

fn git() -> Command {
    let mut git = Command::new("git");
    git.current_dir(Checkout::working_tree().root);
    git
}

/// cargo rebuilds whatever has a new modification time.
fn copy_if_changed(from: &Path, to: &Path) -> Result<()> {
    let contents = fs::read(from).with_context(|| format!("cannot read {}", from.display()))?;
    if !fs::read(to).is_ok_and(|old| old == contents) {
        fs::write(to, contents).with_context(|| format!("cannot write {}", to.display()))?;
    }
    Ok(())
}
