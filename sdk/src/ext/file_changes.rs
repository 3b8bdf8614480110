//! Brings generated files up to date, and spares the files that someone else wrote.
//!
//! All changes are planned before any is made, so that a command can report them, or refuse and
//! leave the folder as it was.

use std::fs;
use std::path::{Path, PathBuf};

use agent_cli_codegen::render::File;

use crate::base::{Error, Result};
use crate::call::Context;
use crate::ext::skills::{is_executable, make_executable, read};

/// The planned changes to one folder. The paths of its files are relative to that folder.
///
/// Each generator knows its own files in its own way, such as by a header or a recorded hash. So
/// the methods take `is_ours`, which judges the content that is on disk.
#[derive(Debug)]
pub struct FileChanges {
    folder: PathBuf,
    to_write: Vec<File>,
    to_remove: Vec<String>,
    foreign: Vec<String>,
}

impl FileChanges {
    /// No changes yet, to a folder that need not exist.
    pub fn new(cx: &Context, folder: impl AsRef<Path>) -> Self {
        Self {
            folder: cx.path(folder),
            to_write: Vec::new(),
            to_remove: Vec::new(),
            foreign: Vec::new(),
        }
    }

    /// Plans to write `file`, unless the disk has the same content already.
    pub fn update(&mut self, file: File, is_ours: impl FnOnce(&[u8]) -> bool) -> Result<()> {
        let path = self.folder.join(&file.path);
        if let Some(on_disk) = read(&path)? {
            let is_same = is_same_text(&on_disk, &file.content);
            if is_same && (!file.executable || is_executable(&path)) {
                return Ok(());
            }
            if !is_same && !is_ours(&on_disk) {
                self.foreign.push(file.path.clone());
            }
        }
        self.to_write.push(file);
        Ok(())
    }

    /// Plans to write a file that must be new: whatever is at its path counts as foreign.
    pub fn create(&mut self, file: File) {
        if self.folder.join(&file.path).exists() {
            self.foreign.push(file.path.clone());
        }
        self.to_write.push(file);
    }

    /// Plans to remove a file that is no longer generated, if it can be read and is ours.
    pub fn remove(&mut self, path: &str, is_ours: impl FnOnce(&[u8]) -> bool) {
        if fs::read(self.folder.join(path)).is_ok_and(|on_disk| is_ours(&on_disk)) {
            self.to_remove.push(path.to_owned());
        }
    }

    /// The paths to write, in the order in which they were planned.
    pub fn written(&self) -> Vec<String> {
        self.to_write.iter().map(|file| file.path.clone()).collect()
    }

    /// The paths to remove.
    pub fn removed(&self) -> Vec<String> {
        self.to_remove.clone()
    }

    /// Those of the paths to write that now hold someone else's work.
    pub fn foreign(&self) -> &[String] {
        &self.foreign
    }

    /// Whether the folder is up to date.
    pub fn is_empty(&self) -> bool {
        self.to_write.is_empty() && self.to_remove.is_empty()
    }

    /// For `--check`: fails unless the folder, which the user calls `name`, is up to date.
    pub(crate) fn require_up_to_date(&self, name: &Path) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let paths = [self.written(), self.removed()].concat().join(", ");
        let message = format!("{} is out of date: {paths}", name.display());
        Err(Error::config("out_of_date", message).hint("Run the same command without --check"))
    }

    /// Makes the changes, except in a dry run. This overwrites the [`foreign`](Self::foreign) files
    /// too, so a command first refuses those unless it is forced.
    pub fn apply(&self, cx: &Context) -> Result<()> {
        if cx.is_dry_run() {
            return Ok(());
        }
        for file in &self.to_write {
            let path = self.folder.join(&file.path);
            cx.write_file(&path, &file.content)?;
            if file.executable {
                make_executable(&path).map_err(|cause| Error::io("write", path, cause))?;
            }
        }
        for path in &self.to_remove {
            let path = self.folder.join(path);
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
            // Only an empty folder can be removed, and one that stayed would pass for a package.
            for folder in path.ancestors().skip(1) {
                if folder == self.folder || fs::remove_dir(folder).is_err() {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Line endings and a byte order mark do not count, since git and editors change them unasked. What is
/// no text must be the same in every byte.
pub fn is_same_text(left: &[u8], right: &[u8]) -> bool {
    match [left, right].map(std::str::from_utf8) {
        [Ok(left), Ok(right)] => {
            let [left, right] = [left, right].map(|text| text.trim_start_matches('\u{feff}'));
            left.lines().eq(right.lines())
        }
        _ => left == right,
    }
}
