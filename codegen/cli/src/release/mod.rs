//! `add-release`: gives an existing project the CI and the release that `new` writes.

mod files;
mod package;
mod plan;
mod repository;
mod toml_file;

use agent_cli_sdk::prelude::*;
use agent_cli_sdk::quote;

pub use self::files::DIST_VERSION;
pub use self::package::Package;
pub use self::plan::Plan;
use self::repository::Repository;
use crate::project;
use crate::report::describe;

/// Add CI and a release on GitHub to a project.
///
/// It writes what is missing, and keeps any file that you have edited. A tag then makes a GitHub
/// release. Homebrew, npm and PyPI stay off until you switch them on, as dist-workspace.toml says.
#[command(local, name = "add-release", text = describe, example = "--repository acme/shop")]
pub struct AddRelease {
    /// The GitHub repository, as OWNER/NAME or a URL; by default Cargo.toml's, or the git remote.
    repository: Option<String>,
    /// The project, if it is not the one around the working folder.
    dir: Option<String>,
}

#[model]
pub struct Report {
    package: String,
    /// The folder that the paths start from.
    root: String,
    written: Vec<String>,
    /// Files that were left alone, though they differ from what would be written.
    kept: Vec<String>,
    /// What is left for you to do.
    notes: Vec<String>,
}

impl Run for AddRelease {
    type Output = Reply<Report>;

    async fn run(self, cx: &Context) -> Result<Reply<Report>> {
        let (package, mut plan) = self.plan(cx)?;
        let written = plan.apply(cx)?;
        let mut reply = Reply::new(Report::new(&package, &plan, written));
        // A skill names the repository, so a new one puts it out of date.
        if package.has_skills && package.repository.is_none() && plan.repository.is_some() {
            plan.next.push("cargo run -- skills gen".to_owned());
        }
        if !plan.next.is_empty() && project::resolve(&cx.path(""))? != package.folder {
            reply = reply.next(format!("cd {}", quote(&package.folder.to_string_lossy())));
        }
        Ok(plan.next.into_iter().fold(reply, Reply::next))
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        let (package, plan) = self.plan(cx)?;
        let mut preview = json!(Report::new(&package, &plan, plan.paths()));
        preview["runs_dist_generate"] = json!(plan.runs_dist);
        Ok(preview)
    }
}

impl AddRelease {
    fn plan(&self, cx: &Context) -> Result<(Package, Plan)> {
        let package = Package::find(cx, &cx.path(self.dir.as_deref().unwrap_or("")))?;
        let plan = Plan::new(&package, self.repository.as_deref(), Vec::new())?;
        Ok((package, plan))
    }
}

impl Report {
    fn new(package: &Package, plan: &Plan, written: Vec<String>) -> Self {
        Self {
            package: package.name.clone(),
            root: package.root.display().to_string(),
            written,
            kept: plan.kept.clone(),
            notes: plan.notes.clone(),
        }
    }
}
