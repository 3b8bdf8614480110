//! Puts one skill into one folder whole, or takes it out, and touches nothing that is not ours.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Skill;
use super::disk::{delete, is_executable, names_in, real_path, write};
use super::notes::{self, NOTES};
use super::record::{Record, hash_on_disk};
use crate::base::files::{Lock, when_free};
use crate::base::{Error, Result};
use crate::model;

pub(super) const RECORD: &str = ".agent-cli.json";
/// These do not count as edits: our own record, and what file managers and interpreters add.
const IGNORED_NAMES: &[&str] = &[RECORD, ".DS_Store", "Thumbs.db", "__pycache__"];

/// What became of one skill in one place.
#[model]
#[derive(Clone, Copy, Debug, PartialEq)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "SkillStatus")]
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
pub(crate) struct Destination<'a> {
    cli: &'a str,
    name: &'a str,
    /// The skill's own folder, with no link on the way to it.
    pub(crate) path: PathBuf,
}

/// What is at a [`Destination`].
enum Contents {
    /// At most the user's notes.
    Nothing,
    /// Just what we put there.
    Unedited(Record),
    Edited,
    Foreign,
}

impl<'a> Destination<'a> {
    /// If `folder/name` is a link, it is followed only to our own copy or to a vacant path. Any other
    /// link is itself the destination, so that `--force` replaces the link and spares its target.
    pub(crate) fn new(cli: &'a str, folder: &Path, name: &'a str) -> Self {
        let path = real_path(folder).join(name);
        let linked = Self { cli, name, path: real_path(&path) };
        let is_vacant = linked.path.symlink_metadata().is_err() && linked.folder().is_dir();
        let is_followed = is_vacant || linked.is_ours() || linked.has_only_notes();
        if is_followed { linked } else { Self { cli, name, path } }
    }

    /// The folder that holds it.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Whether this CLI installed something here, edited since or not.
    pub(crate) fn is_ours(&self) -> bool {
        self.record().is_some()
    }

    /// The status that installing `skill` would give.
    pub(crate) fn plan(&self, skill: &Skill, force: bool) -> Result<Status> {
        let scripts = || skill.files.iter().filter(|file| file.executable);
        let is_current = |record: &Record| {
            *record == self.record_of(skill)
                && scripts().all(|script| is_executable(&self.path.join(&script.path)))
        };
        Ok(match self.inspect()? {
            Contents::Nothing => Status::Installed,
            Contents::Unedited(record) if is_current(&record) => Status::Unchanged,
            Contents::Edited if !force => Status::Edited,
            Contents::Foreign if !force => Status::Foreign,
            Contents::Unedited(_) | Contents::Edited | Contents::Foreign => Status::Updated,
        })
    }

    /// The status that removing it would give, or `None` if it is not ours.
    pub(crate) fn plan_removal(&self, force: bool) -> Result<Option<Status>> {
        Ok(match self.inspect()? {
            Contents::Nothing | Contents::Foreign => None,
            Contents::Edited if !force => Some(Status::Edited),
            Contents::Edited | Contents::Unedited(_) => Some(Status::Removed),
        })
    }

    /// Builds the new copy beside the old one, and then swaps them. Call [`lock_folder`] first.
    pub(crate) fn install(&self, skill: &Skill) -> Result<()> {
        let new = self.temporary_path("new");
        let old = self.temporary_path("old");
        let swap = || {
            // In reverse, so that a half-made copy has no SKILL.md for an agent to find.
            for file in skill.files.iter().rev() {
                write(&new.join(&file.path), &file.content, file.executable)?;
            }
            if self.path.symlink_metadata().is_ok() {
                when_free(|| fs::rename(&self.path, &old))?;
            }
            when_free(|| fs::rename(&new, &self.path))?;
            self.discard(&old)
        };
        let installed = self
            .record_of(skill)
            .save(&new.join(RECORD))
            .and_then(|()| swap().map_err(|cause| Error::io("install", &self.path, cause)));
        if installed.is_err() {
            // The first error is the one to report, and the next `lock_folder` removes what stays.
            delete(&new).ok();
        }
        installed
    }

    /// Call [`lock_folder`] first.
    pub(crate) fn remove(&self) -> Result<()> {
        let old = self.temporary_path("old");
        when_free(|| fs::rename(&self.path, &old))
            .and_then(|()| self.discard(&old))
            .map_err(|cause| Error::io("remove", &self.path, cause))
    }

    /// Deletes the copy that was moved from here to `old`, but for the user's notes, which come back.
    fn discard(&self, old: &Path) -> io::Result<()> {
        let record = Record::load(&old.join(RECORD), self.cli);
        // An author may ship a file of that name, which is then like any other.
        if !record.is_some_and(|record| record.files.contains_key(&self.notes_key())) {
            notes::carry(old, &self.path)?;
        }
        delete(old)
    }

    fn notes_key(&self) -> String {
        format!("{}/{NOTES}", self.name)
    }

    fn has_only_notes(&self) -> bool {
        notes::are_alone_in(&self.path, IGNORED_NAMES) && !self.is_ours()
    }

    fn inspect(&self) -> Result<Contents> {
        if self.path.symlink_metadata().is_err() || self.has_only_notes() {
            return Ok(Contents::Nothing);
        }
        let Some(record) = self.record() else { return Ok(Contents::Foreign) };
        let mut hashes = BTreeMap::new();
        hash_tree(&self.path, self.name, &mut hashes)?;
        if !record.files.contains_key(&self.notes_key()) {
            hashes.remove(&self.notes_key());
        }
        Ok(if hashes == record.files { Contents::Unedited(record) } else { Contents::Edited })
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

    fn temporary_path(&self, role: &str) -> PathBuf {
        self.folder().join(format!("{}{role}-{}", temporary_prefix(self.cli), self.name))
    }
}

/// Shuts other syncs out of `folder`, and removes what a killed run of `cli` left in it.
pub(crate) async fn lock_folder(folder: &Path, cli: &str) -> Result<Lock> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
    let lock = Lock::folder(folder).await?;
    for entry in names_in(folder) {
        let Some(rest) = entry.strip_prefix(&temporary_prefix(cli)) else { continue };
        let leftover = folder.join(&entry);
        let removed = match rest.strip_prefix("old-") {
            Some(name) => Destination { cli, name, path: folder.join(name) }.discard(&leftover),
            None => delete(&leftover),
        };
        removed.map_err(|cause| Error::io("remove", leftover, cause))?;
    }
    Ok(lock)
}

fn temporary_prefix(cli: &str) -> String {
    format!(".{cli}.partial-")
}

fn hash_tree(folder: &Path, prefix: &str, hashes: &mut BTreeMap<String, String>) -> Result<()> {
    let unreadable = |cause| Error::io("read", folder, cause);
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name();
        let kind = entry.file_type().map_err(unreadable)?;
        let key = format!("{prefix}/{}", name.display());
        if IGNORED_NAMES.iter().any(|ignored| name == *ignored) {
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
