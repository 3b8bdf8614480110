//! Puts one skill into one folder whole, or takes it out, and touches nothing that is not ours.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Skill;
use super::record::{Record, hash_on_disk};
use crate::{Error, Result, model};

const RECORD: &str = ".agent-cli.json";
/// What editors and interpreters leave behind is no edit.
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

pub(crate) struct Place<'a> {
    pub(crate) cli: &'a str,
    /// The skill's own folder.
    pub(crate) path: PathBuf,
}

impl Place<'_> {
    /// What installing `skill` would come to.
    pub(crate) fn plan(&self, skill: &Skill, force: bool) -> Result<Status> {
        if self.path.symlink_metadata().is_err() {
            return Ok(Status::Installed);
        }
        Ok(match self.inspect()? {
            Ok(record) if record == Record::of(self.cli, &skill.files) => Status::Unchanged,
            Err(obstacle) if !force => obstacle,
            _ => Status::Updated,
        })
    }

    /// What removing it would come to, or `None` if it is not ours.
    pub(crate) fn plan_removal(&self, force: bool) -> Result<Option<Status>> {
        Ok(match self.inspect()? {
            Err(Status::Foreign) => None,
            Err(obstacle) if !force => Some(obstacle),
            _ => Some(Status::Removed),
        })
    }

    /// The record, if the folder holds just what we put there.
    fn inspect(&self) -> Result<Result<Record, Status>> {
        let Some(record) = Record::load(&self.path.join(RECORD), self.cli) else {
            return Ok(Err(Status::Foreign));
        };
        let mut found = BTreeMap::new();
        hash_tree(&self.path, "", &mut found)?;
        Ok(if found == record.files { Ok(record) } else { Err(Status::Edited) })
    }

    /// Builds the new copy beside the old one, and then swaps them.
    pub(crate) fn install(&self, skill: &Skill) -> Result<()> {
        // A link to our own copy is followed. A link to anything else is replaced, never emptied.
        let is_ours = Record::load(&self.path.join(RECORD), self.cli).is_some();
        let path =
            self.path.canonicalize().ok().filter(|_| is_ours).unwrap_or_else(|| self.path.clone());
        let (fresh, old) = (self.aside(&path, "new"), self.aside(&path, "old"));
        let failed = |cause| Error::io("install", &path, cause);
        [&fresh, &old].into_iter().try_for_each(|it| delete(it)).map_err(failed)?;
        Record::of(self.cli, &skill.files).save(&fresh.join(RECORD))?;
        // In reverse, so that a half-made copy has no SKILL.md for an agent to find.
        for file in skill.files.iter().rev() {
            write(&fresh.join(&file.path), &file.content, file.executable).map_err(failed)?;
        }
        if path.symlink_metadata().is_ok() {
            fs::rename(&path, &old).map_err(failed)?;
        }
        fs::rename(&fresh, &path).and_then(|()| delete(&old)).map_err(failed)
    }

    pub(crate) fn remove(&self) -> Result<()> {
        let old = self.aside(&self.path, "old");
        fs::rename(&self.path, &old)
            .and_then(|()| delete(&old))
            .map_err(|cause| Error::io("remove", &self.path, cause))
    }

    fn aside(&self, path: &Path, role: &str) -> PathBuf {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.with_file_name(format!("{}{role}-{name}", debris_prefix(self.cli)))
    }
}

/// Removes what a killed run of `cli` left in `folder`, which the caller has locked.
pub(crate) fn sweep(folder: &Path, cli: &str) -> Result<()> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut debris = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(&debris_prefix(cli)));
    debris.try_for_each(|entry| {
        delete(&entry.path()).map_err(|cause| Error::io("remove", entry.path(), cause))
    })
}

fn debris_prefix(cli: &str) -> String {
    format!(".{cli}.partial-")
}

fn hash_tree(folder: &Path, prefix: &str, found: &mut BTreeMap<String, String>) -> Result<()> {
    for entry in folder.read_dir().map_err(|cause| Error::io("read", folder, cause))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        match entry.file_type() {
            _ if LITTER.contains(&name.as_str()) => {}
            Ok(kind) if kind.is_dir() => {
                hash_tree(&entry.path(), &format!("{prefix}{name}/"), found)?
            }
            Ok(kind) if kind.is_file() => {
                found.insert(
                    format!("{prefix}{name}"),
                    hash_on_disk(&entry.path())?.unwrap_or_default(),
                );
            }
            // We write no links, so this is an edit.
            _ => drop(found.insert(format!("{prefix}{name}"), String::new())),
        }
    }
    Ok(())
}

fn write(path: &Path, content: &[u8], is_executable: bool) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = fs::File::options();
    if is_executable {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    io::Write::write_all(&mut options.write(true).create_new(true).open(path)?, content)
}

fn delete(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_file() => fs::remove_file(path),
        Ok(_) => fs::remove_dir_all(path),
        Err(_) => Ok(()),
    }
}
