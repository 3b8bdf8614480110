//! `skills sync` and `skills remove`, over every target. One failure does not stop the others.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{not_among, skills};
use crate::base::files::Lock;
use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::ext::skills::install::{Place, Status, claim};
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

/// Remove the skills that `skills sync` installed.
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
        let job = Job { cx, skills: &skills(cx)?, force: self.force, applies: !cx.is_dry_run() };
        job.run(&self.target, self.project).await
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.run(cx).await?))
    }
}

impl Run for Remove {
    type Output = Vec<Change>;

    async fn run(self, cx: &Context) -> Result<Vec<Change>> {
        Job { cx, skills: &[], force: self.force, applies: !cx.is_dry_run() }
            .run(&self.target, self.project)
            .await
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.run(cx).await?))
    }
}

/// For `doctor`: the path and status of each copy that a sync would not leave as it is.
pub(in crate::ext::builtin) async fn stale_copies(cx: &Context) -> Result<Vec<(String, Status)>> {
    let changes =
        Job { cx, skills: &skills(cx)?, force: false, applies: false }.run(&[], false).await?;
    let stale =
        changes.into_iter().filter(|it| !matches!(it.status, Status::Unchanged | Status::Shared));
    Ok(stale.map(|change| (change.path, change.status)).collect())
}

/// Makes this CLI's skills in each target exactly `skills`.
struct Job<'a> {
    cx: &'a Context,
    skills: &'a [Skill],
    force: bool,
    applies: bool,
}

impl Job<'_> {
    async fn run(&self, keys: &[String], in_project: bool) -> Result<Vec<Change>> {
        let mut targets = self.cx.app().sync_targets.clone().unwrap_or_else(Target::standard);
        if let Some(unknown) =
            keys.iter().find(|key| !targets.iter().any(|target| target.key == *key))
        {
            return Err(not_among("target", unknown, targets.iter().map(|target| target.key))
                .param("--target"));
        }
        targets.retain(|it| match keys {
            [] => self.skills.is_empty() || it.is_default(self.cx, in_project),
            _ => keys.iter().any(|key| key == it.key),
        });
        let (mut changes, mut seen) = (Vec::new(), HashSet::new());
        for target in targets {
            let folder = target.folder(self.cx, in_project);
            let result = match &folder {
                Some(folder) => self.target(target.key, folder, &mut seen).await,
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

    /// `seen` holds the places that earlier targets led to.
    async fn target(
        &self,
        key: &str,
        folder: &Path,
        seen: &mut HashSet<PathBuf>,
    ) -> Result<Vec<Change>> {
        let cli = self.cx.name();
        let mut changes = Vec::new();
        for skill in self.skills {
            let place = Place::new(cli, folder, &skill.name);
            let is_first = seen.insert(place.path.clone());
            let status =
                if is_first { self.install(&place, skill).await } else { Ok(Status::Shared) };
            changes.push(change(key, &skill.name, &folder.join(&skill.name), status));
        }
        if folder.is_dir() {
            // For the debris of a killed run whose skill is gone.
            self.claim(folder).await?;
        }
        for name in names_in(folder) {
            let place = Place::new(cli, folder, &name);
            if place.is_ours() && seen.insert(place.path.clone()) {
                let status = self.remove(&place).await.transpose();
                changes.extend(status.map(|it| change(key, &name, &folder.join(&name), it)));
            }
        }
        Ok(changes)
    }

    async fn install(&self, place: &Place<'_>, skill: &Skill) -> Result<Status> {
        let _lock = self.claim(place.folder()).await?;
        let status = place.plan(skill, self.force)?;
        if self.applies && matches!(status, Status::Installed | Status::Updated) {
            place.install(skill)?;
        }
        Ok(status)
    }

    async fn remove(&self, place: &Place<'_>) -> Result<Option<Status>> {
        let _lock = self.claim(place.folder()).await?;
        // Forcing a sync is no leave to delete an edited skill that it no longer has.
        let status = place.plan_removal(self.force && self.skills.is_empty())?;
        if self.applies && status == Some(Status::Removed) {
            place.remove()?;
        }
        Ok(status)
    }

    async fn claim(&self, folder: &Path) -> Result<Option<Lock>> {
        Ok(if self.applies { Some(claim(folder, self.cx.name()).await?) } else { None })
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
