//! `skills sync` and `skills remove`, over every target. One failure does not stop the others.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{not_among, skills};
use crate::files::Lock;
use crate::skills::install::{Place, Status, sweep};
use crate::skills::{Skill, Target};
use crate::{Context, Error, Result, Run, command, model};

/// Install the skills where agents look for them.
#[command(local, example = "--target claude")]
pub(super) struct Sync {
    /// Only this agent: agents, claude, codex, cursor, zcode, openclaw or pi.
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
pub(in crate::builtin) async fn stale_copies(cx: &Context) -> Result<Vec<(String, Status)>> {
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
        let failures: Vec<_> = failed
            .map(|it| format!("{}: {}", it.target, it.note.as_deref().unwrap_or_default()))
            .collect();
        if failures.is_empty() {
            return Ok(changes);
        }
        Err(Error::config("skill_sync_failed", failures.join("; "))
            .hint("Fix that folder, or name the others with --target")
            .partial(changes.iter().map(|change| json!(change))))
    }

    async fn target(
        &self,
        key: &str,
        folder: &Path,
        seen: &mut HashSet<PathBuf>,
    ) -> Result<Vec<Change>> {
        let (cli, real) = (self.cx.name(), real_path(folder));
        if self.applies && !self.skills.is_empty() {
            std::fs::create_dir_all(&real).map_err(|cause| Error::io("create", folder, cause))?;
        }
        let _lock = match self.applies && real.is_dir() {
            true => {
                Some(Lock::folder(&real).await.and_then(|lock| sweep(&real, cli).map(|()| lock))?)
            }
            false => None,
        };
        let mut changes = Vec::new();
        for skill in self.skills {
            let place = Place { cli, path: real.join(&skill.name) };
            let status = match seen.insert(real_path(&place.path)) {
                true => self.install(&place, skill),
                false => Ok(Status::Shared),
            };
            changes.push(change(key, &skill.name, &folder.join(&skill.name), status));
        }
        let names = real
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.file_name().to_string_lossy().into_owned());
        let mut others: Vec<_> = names
            .filter(|name| !name.starts_with('.') && !self.skills.iter().any(|it| it.name == *name))
            .collect();
        others.sort();
        for name in others.iter().filter(|name| seen.insert(real.join(name))) {
            let status = self.remove(&Place { cli, path: real.join(name) }).transpose();
            changes.extend(status.map(|status| change(key, name, &folder.join(name), status)));
        }
        Ok(changes)
    }

    fn install(&self, place: &Place<'_>, skill: &Skill) -> Result<Status> {
        let status = place.plan(skill, self.force)?;
        if self.applies && matches!(status, Status::Installed | Status::Updated) {
            place.install(skill)?;
        }
        Ok(status)
    }

    fn remove(&self, place: &Place<'_>) -> Result<Option<Status>> {
        // Forcing a sync is no leave to delete an edited skill that it no longer has.
        let status = place.plan_removal(self.force && self.skills.is_empty())?;
        if self.applies && status == Some(Status::Removed) {
            place.remove()?;
        }
        Ok(status)
    }
}

fn change(target: &str, skill: &str, path: &Path, status: Result<Status>) -> Change {
    let (status, note) = match status {
        Ok(Status::Foreign) => (
            Status::Foreign,
            Some("Left alone, as this CLI did not install it; --force replaces it".to_owned()),
        ),
        Ok(Status::Edited) => (
            Status::Edited,
            Some("Left alone, as it was edited; --force discards the edits".to_owned()),
        ),
        Ok(status) => (status, None),
        Err(error) => (Status::Failed, Some(error.to_string())),
    };
    Change {
        target: target.to_owned(),
        skill: skill.to_owned(),
        status,
        path: path.to_string_lossy().into_owned(),
        note,
    }
}

/// Where `path` leads, also through a link whose target does not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let target = path.parent().zip(path.read_link().ok()).map(|(folder, link)| folder.join(link));
    path.canonicalize().unwrap_or_else(|_| target.unwrap_or_else(|| path.to_owned()))
}
