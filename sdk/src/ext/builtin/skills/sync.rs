//! `skills sync` and `skills remove`, over every target. One failure does not stop the others.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{not_among, skills};
use crate::base::files::Lock;
use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::ext::skills::install::{Destination, Status, lock_folder};
use crate::ext::skills::{Skill, Target, names_in};
use crate::{command, model};

const FOREIGN: &str = "Left alone, as this CLI did not install it; --force replaces it";
const EDITED: &str = "Left alone, as it was edited; --force discards the edits";

/// Install the skills where agents look for them.
#[command(local, example = "--target claude")]
pub(super) struct Sync {
    /// Only this agent, such as claude or codex.
    target: Vec<String>,
    /// Install into this project, not the home folder.
    project: bool,
    /// Also replace a copy that was edited, or that something else made.
    force: bool,
}

/// Remove the skills that `skills sync` has copied.
#[command(local)]
pub(super) struct Remove {
    /// Only this agent.
    target: Vec<String>,
    /// Remove from this project, not the home folder.
    project: bool,
    /// Also remove a copy that was edited.
    force: bool,
}

#[model]
#[schemars(rename = "SkillChange")]
pub(super) struct Change {
    target: String,
    skill: String,
    status: Status,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Run for Sync {
    type Output = Vec<Change>;

    async fn run(self, cx: &Context) -> Result<Vec<Change>> {
        let reconciler =
            Reconciler { cx, skills: &skills(cx)?, force: self.force, is_dry_run: cx.is_dry_run() };
        reconciler.run(&self.target, self.project).await
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.run(cx).await?))
    }
}

impl Run for Remove {
    type Output = Vec<Change>;

    async fn run(self, cx: &Context) -> Result<Vec<Change>> {
        Reconciler { cx, skills: &[], force: self.force, is_dry_run: cx.is_dry_run() }
            .run(&self.target, self.project)
            .await
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.run(cx).await?))
    }
}

/// For `doctor`: the path and status of each copy that a sync would not leave as it is.
pub(in crate::ext::builtin) async fn stale_copies(cx: &Context) -> Result<Vec<(String, Status)>> {
    let changes = Reconciler { cx, skills: &skills(cx)?, force: false, is_dry_run: true }
        .run(&[], false)
        .await?;
    let stale =
        changes.into_iter().filter(|it| !matches!(it.status, Status::Unchanged | Status::Shared));
    Ok(stale.map(|change| (change.path, change.status)).collect())
}

/// Makes this CLI's skills in each target exactly `skills`. With none, it removes them all.
struct Reconciler<'a> {
    cx: &'a Context,
    skills: &'a [Skill],
    force: bool,
    is_dry_run: bool,
}

impl Reconciler<'_> {
    async fn run(&self, keys: &[String], in_project: bool) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        let mut seen = HashSet::new();
        for target in self.targets(keys, in_project)? {
            let folder = target.folder(self.cx, in_project);
            let result = match &folder {
                Some(folder) => self.sync_folder(target.key, folder, &mut seen).await,
                None => Err(Error::config("missing_config", "There is no home folder")),
            };
            changes.extend(result.unwrap_or_else(|error| {
                vec![change(target.key, "", &folder.unwrap_or_default(), Err(error))]
            }));
        }
        let failed = changes.iter().filter(|change| change.status == Status::Failed);
        let mut failures: Vec<_> = failed
            .map(|it| format!("{}: {}", it.target, it.note.as_deref().unwrap_or_default()))
            .collect();
        failures.dedup();
        if failures.is_empty() {
            return Ok(changes);
        }
        Err(Error::config("skill_sync_failed", failures.join("; "))
            .hint("Fix that folder, or name the others with --target")
            .partial(changes.iter().map(|change| json!(change))))
    }

    fn removes_all(&self) -> bool {
        self.skills.is_empty()
    }

    /// The targets that `keys` name. With no keys, a sync takes the default ones and a removal all.
    fn targets(&self, keys: &[String], in_project: bool) -> Result<Vec<Target>> {
        let mut targets = Target::of(self.cx.app());
        for key in keys {
            if !targets.iter().any(|target| target.key == key) {
                let known = targets.iter().map(|target| target.key);
                return Err(not_among("target", key, known).param("--target"));
            }
        }
        if !keys.is_empty() {
            targets.retain(|target| keys.iter().any(|key| key == target.key));
        } else if !self.removes_all() {
            targets.retain(|target| target.is_default(self.cx, in_project));
        }
        Ok(targets)
    }

    /// `seen` holds the destinations that earlier targets led to.
    async fn sync_folder(
        &self,
        key: &str,
        folder: &Path,
        seen: &mut HashSet<PathBuf>,
    ) -> Result<Vec<Change>> {
        let cli = self.cx.name();
        let mut changes = Vec::new();
        for skill in self.skills {
            let destination = Destination::new(cli, folder, &skill.name);
            let is_first = seen.insert(destination.path.clone());
            let status =
                if is_first { self.install(&destination, skill).await } else { Ok(Status::Shared) };
            changes.push(change(key, &skill.name, &folder.join(&skill.name), status));
        }
        if folder.is_dir() {
            // Locking also removes what a killed run left behind, even if no skill is installed.
            self.lock(folder).await?;
        }
        for name in names_in(folder) {
            let destination = Destination::new(cli, folder, &name);
            if destination.is_ours() && seen.insert(destination.path.clone()) {
                let status = self.remove(&destination).await.transpose();
                changes.extend(status.map(|it| change(key, &name, &folder.join(&name), it)));
            }
        }
        Ok(changes)
    }

    async fn install(&self, destination: &Destination<'_>, skill: &Skill) -> Result<Status> {
        let _lock = self.lock(destination.folder()).await?;
        let status = destination.plan(skill, self.force)?;
        if !self.is_dry_run && matches!(status, Status::Installed | Status::Updated) {
            destination.install(skill)?;
        }
        Ok(status)
    }

    async fn remove(&self, destination: &Destination<'_>) -> Result<Option<Status>> {
        let _lock = self.lock(destination.folder()).await?;
        // Only `skills remove --force` deletes an edited copy. `skills sync --force` keeps the edited
        // copy of a skill that this CLI no longer has, since nothing would replace it.
        let status = destination.plan_removal(self.force && self.removes_all())?;
        if !self.is_dry_run && status == Some(Status::Removed) {
            destination.remove()?;
        }
        Ok(status)
    }

    /// A dry run takes no lock, since that would create the folder.
    async fn lock(&self, folder: &Path) -> Result<Option<Lock>> {
        if self.is_dry_run {
            return Ok(None);
        }
        lock_folder(folder, self.cx.name()).await.map(Some)
    }
}

fn change(target: &str, skill: &str, path: &Path, status: Result<Status>) -> Change {
    let note = match &status {
        Ok(Status::Foreign) => Some(FOREIGN.to_owned()),
        Ok(Status::Edited) => Some(EDITED.to_owned()),
        Ok(_) => None,
        Err(error) => Some(error.to_string()),
    };
    Change {
        target: target.to_owned(),
        skill: skill.to_owned(),
        status: status.unwrap_or(Status::Failed),
        path: path.to_string_lossy().into_owned(),
        note,
    }
}
