//! Puts one skill into one folder whole, or takes it out, and touches nothing that is not ours.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::Skill;
use super::disk::{can_run, delete, names_in, real_path, write};
use super::record::{Record, hash_on_disk};
use crate::base::files::Lock;
use crate::base::{Error, Result};
use crate::model;

const RECORD: &str = ".agent-cli.json";
/// What file managers and interpreters leave behind is no edit.
const LITTER: &[&str] = &[RECORD, ".DS_Store", "Thumbs.db", "__pycache__"];

/// What became of one skill in one place.
#[model]
#[derive(Clone, Copy, Debug, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Installed,
    Updated,
    Unchanged,
    /// A link makes it the same folder as an earlier target's.
    Shared,
    /// Left alone, as someone else made it.
    Foreign,
    /// Left alone, as it was changed after we installed it.
    Edited,
    Removed,
    Failed,
}

/// Where one skill of one CLI is, or will be.
pub(crate) struct Place<'a> {
    cli: &'a str,
    name: &'a str,
    /// The skill's own folder, with no link on the way to it.
    pub(crate) path: PathBuf,
}

/// What is at a [`Place`].
enum Found {
    Nothing,
    /// Just what we put there.
    Ours(Record),
    Edited,
    Foreign,
}

impl<'a> Place<'a> {
    /// A link is followed to our own copy, or to where one could be put. A link to anything else
    /// is itself the place, so that forcing replaces the link and never empties what it leads to.
    pub(crate) fn new(cli: &'a str, folder: &Path, name: &'a str) -> Self {
        let path = real_path(folder).join(name);
        let linked = Self { cli, name, path: real_path(&path) };
        let is_vacant = linked.path.symlink_metadata().is_err() && linked.folder().is_dir();
        if is_vacant || linked.is_ours() { linked } else { Self { cli, name, path } }
    }

    /// The folder that holds it.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Whether this CLI installed something here, edited since or not.
    pub(crate) fn is_ours(&self) -> bool {
        self.record().is_some()
    }

    /// What installing `skill` would come to.
    pub(crate) fn plan(&self, skill: &Skill, force: bool) -> Result<Status> {
        let scripts = || skill.files.iter().filter(|file| file.executable);
        let is_current = |record: &Record| {
            *record == self.record_of(skill)
                && scripts().all(|script| can_run(&self.path.join(&script.path)))
        };
        Ok(match self.inspect()? {
            Found::Nothing => Status::Installed,
            Found::Ours(record) if is_current(&record) => Status::Unchanged,
            Found::Edited if !force => Status::Edited,
            Found::Foreign if !force => Status::Foreign,
            _ => Status::Updated,
        })
    }

    /// What removing it would come to, or `None` if it is not ours.
    pub(crate) fn plan_removal(&self, force: bool) -> Result<Option<Status>> {
        Ok(match self.inspect()? {
            Found::Nothing | Found::Foreign => None,
            Found::Edited if !force => Some(Status::Edited),
            Found::Edited | Found::Ours(_) => Some(Status::Removed),
        })
    }

    /// Builds the new copy beside the old one, and then swaps them. The caller holds a [`claim`].
    pub(crate) fn install(&self, skill: &Skill) -> Result<()> {
        let (fresh, old) = (self.aside("new"), self.aside("old"));
        let swap = || {
            // In reverse, so that a half-made copy has no SKILL.md for an agent to find.
            for file in skill.files.iter().rev() {
                write(&fresh.join(&file.path), &file.content, file.executable)?;
            }
            if self.path.symlink_metadata().is_ok() {
                fs::rename(&self.path, &old)?;
            }
            fs::rename(&fresh, &self.path)?;
            delete(&old)
        };
        let installed = self
            .record_of(skill)
            .save(&fresh.join(RECORD))
            .and_then(|()| swap().map_err(|cause| Error::io("install", &self.path, cause)));
        if installed.is_err() {
            // The first error is the one to report, and the next claim sweeps up what stays.
            delete(&fresh).ok();
        }
        installed
    }

    /// The caller holds a [`claim`].
    pub(crate) fn remove(&self) -> Result<()> {
        let old = self.aside("old");
        fs::rename(&self.path, &old)
            .and_then(|()| delete(&old))
            .map_err(|cause| Error::io("remove", &self.path, cause))
    }

    fn inspect(&self) -> Result<Found> {
        if self.path.symlink_metadata().is_err() {
            return Ok(Found::Nothing);
        }
        let Some(record) = self.record() else { return Ok(Found::Foreign) };
        let mut hashes = BTreeMap::new();
        hash_tree(&self.path, self.name, &mut hashes)?;
        Ok(if hashes == record.files { Found::Ours(record) } else { Found::Edited })
    }

    /// Its paths start with the skill's name, so a user's copy under another name is not ours.
    fn record_of(&self, skill: &Skill) -> Record {
        let mut record = Record::of(self.cli, &skill.files);
        let named = |(path, hash)| (format!("{}/{path}", self.name), hash);
        record.files = record.files.into_iter().map(named).collect();
        record
    }

    fn record(&self) -> Option<Record> {
        let main = format!("{}/{}", self.name, super::MAIN_FILE);
        Record::load(&self.path.join(RECORD), self.cli).filter(|it| it.files.contains_key(&main))
    }

    fn aside(&self, role: &str) -> PathBuf {
        self.folder().join(format!("{}{role}-{}", debris_prefix(self.cli), self.name))
    }
}

/// Shuts other syncs out of `folder`, and removes what a killed run of `cli` left in it.
pub(crate) async fn claim(folder: &Path, cli: &str) -> Result<Lock> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
    let lock = Lock::folder(folder).await?;
    for name in names_in(folder).iter().filter(|name| name.starts_with(&debris_prefix(cli))) {
        let debris = folder.join(name);
        delete(&debris).map_err(|cause| Error::io("remove", debris, cause))?;
    }
    Ok(lock)
}

fn debris_prefix(cli: &str) -> String {
    format!(".{cli}.partial-")
}

fn hash_tree(folder: &Path, prefix: &str, hashes: &mut BTreeMap<String, String>) -> Result<()> {
    let unreadable = |cause| Error::io("read", folder, cause);
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (name, kind) = (entry.file_name(), entry.file_type().map_err(unreadable)?);
        let key = format!("{prefix}/{}", name.display());
        if LITTER.iter().any(|litter| name == *litter) {
            continue;
        }
        if kind.is_dir() {
            hash_tree(&entry.path(), &key, hashes)?;
        } else {
            // We write only plain files, so anything else is an edit.
            let hash = if kind.is_file() { hash_on_disk(&entry.path())? } else { None };
            hashes.insert(key, hash.unwrap_or_default());
        }
    }
    Ok(())
}
