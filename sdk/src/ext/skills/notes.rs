//! The user's own file in an installed skill, which outlives every copy of that skill.

use std::path::Path;
use std::{fs, io};

use super::disk::names_in;

pub(super) const NOTES: &str = "NOTES.md";

/// Whether `folder` is what a removal leaves of a skill with notes, but for `ignored` names.
pub(super) fn are_alone_in(folder: &Path, ignored: &[&str]) -> bool {
    let mut names = names_in(folder);
    names.retain(|name| !ignored.contains(&name.as_str()));
    names == [NOTES]
}

/// Moves the notes of the copy at `from`, if it has any, into the folder `to`. They take a
/// numbered name sooner than replace a file. What a link at `from` leads to is left alone.
pub(super) fn carry(from: &Path, to: &Path) -> io::Result<()> {
    let is_folder = from.symlink_metadata().is_ok_and(|found| found.is_dir());
    if !is_folder || from.join(NOTES).symlink_metadata().is_err() {
        return Ok(());
    }
    fs::create_dir_all(to)?;
    let mut free = to.join(NOTES);
    for number in 2.. {
        if free.symlink_metadata().is_err() {
            break;
        }
        free = to.join(format!("NOTES-{number}.md"));
    }
    fs::rename(from.join(NOTES), free)
}
