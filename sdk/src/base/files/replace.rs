//! Replaces a file so that a reader sees the old content or the new, never a mixture.
//!
//! Apart from that it does what the shell's `>` would. A link is followed and never replaced, a
//! read-only file is refused, and a file keeps its owner, its permissions and its other names.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Seek, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use tempfile::TempPath;

use super::{Access, open_options, when_free};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The next content of a file. Dropping it leaves the file as it was.
pub(crate) struct Replacement {
    file: File,
    access: Access,
    method: Method,
}

enum Method {
    /// For a device, a pipe or an open descriptor, which have no content to keep.
    Direct,
    Rename {
        temporary: TempPath,
        target: PathBuf,
    },
    /// For a file that another cannot stand in for. It is overwritten once the new content is whole.
    Overwrite(File),
}

impl Replacement {
    pub(crate) fn begin(path: &Path, access: Access) -> io::Result<Self> {
        let target = follow_links(path)?;
        let old = target.metadata().ok();
        let is_special = old.as_ref().is_some_and(|old| !old.is_file());
        if is_special
            || is_windows_device(&target)
            || descriptor_of(&target).is_some()
            || path.to_string_lossy().ends_with(std::path::is_separator)
        {
            // Whoever opened a descriptor has already chosen whether to empty its file.
            let file = File::options().append(true).open(path)?;
            return Ok(Self { file, access, method: Method::Direct });
        }
        let Some(old) = old.filter(|_| access == Access::Usual) else {
            return Self::beside(target, access);
        };
        let existing = File::options().write(true).open(&target)?;
        let stand_in =
            Self::beside(target, access).and_then(|new| imitate(&new.file, &old).map(|()| new));
        stand_in.or_else(|_| {
            Ok(Self { file: tempfile::tempfile()?, access, method: Method::Overwrite(existing) })
        })
    }

    fn beside(target: PathBuf, access: Access) -> io::Result<Self> {
        let create = |temporary: &Path| open_options(access).create_new(true).open(temporary);
        let made = tempfile::Builder::new()
            .prefix(&temporary_prefix(&target))
            .make_in(target.parent().unwrap_or(&target), create);
        let (file, temporary) = made?.into_parts();
        // Where files cannot be locked, a leftover cannot be told from work in progress.
        if access == Access::Usual && file.try_lock().is_ok() {
            remove_leftovers(&target, is_abandoned);
        }
        Ok(Self { file, access, method: Method::Rename { temporary, target } })
    }

    pub(crate) fn commit(mut self) -> io::Result<()> {
        match self.method {
            Method::Direct => Ok(()),
            Method::Overwrite(mut existing) => {
                self.file.rewind()?;
                let len = io::copy(&mut self.file, &mut existing)?;
                existing.set_len(len)
            }
            Method::Rename { temporary, target } if self.access == Access::Private => {
                self.file.sync_all()?;
                rename(temporary, &target)?;
                // Or a power cut could undo the rename, and bring back a refresh token that is spent.
                if let Some(folder) = target.parent() {
                    let _not_every_system_can = File::open(folder).and_then(|it| it.sync_all());
                }
                Ok(())
            }
            Method::Rename { temporary, target } => rename(temporary, &target),
        }
    }

    /// Keeps unfinished content as `NAME.partial` beside `path`, or under the next free number, and
    /// returns that name. `None` if the content has gone to its reader already.
    pub(crate) fn keep_beside(self, path: &Path) -> io::Result<Option<OsString>> {
        let mut content = match &self.method {
            Method::Direct => return Ok(None),
            Method::Rename { temporary, .. } => {
                // On Windows the lock would shut out this reader too.
                if cfg!(windows) {
                    let _may_not_be_locked = self.file.unlock();
                }
                File::open(temporary)?
            }
            Method::Overwrite(_) => self.file.try_clone()?,
        };
        content.rewind()?;
        for number in 1.. {
            let mut name = path.file_name().unwrap_or_default().to_owned();
            name.push(if number == 1 {
                ".partial".to_owned()
            } else {
                format!(".partial-{number}")
            });
            match File::create_new(path.with_file_name(&name)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => {
                    let mut kept = created?;
                    kept.set_permissions(content.metadata()?.permissions())?;
                    return io::copy(&mut content, &mut kept).map(|_| Some(name));
                }
            }
        }
        Ok(None)
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Not by `TempPath::persist`, which on Windows cannot replace a file that anyone has open.
fn rename(mut temporary: TempPath, target: &Path) -> io::Result<()> {
    when_free(|| fs::rename(&temporary, target))?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// Such as `NUL`, which has no metadata, and whose absolute path is `\\.\NUL`.
fn is_windows_device(absolute: &Path) -> bool {
    let Some(Component::Prefix(prefix)) = absolute.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// Whether `path` leads to this process's standard output, as `/dev/stdout` does.
pub(crate) fn names_stdout(path: &Path) -> bool {
    follow_links(path).is_ok_and(|target| descriptor_of(&target) == Some(1))
}

/// Where `path` leads, even if nothing is there yet. It stops at an open descriptor.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match path.read_link() {
            Ok(next) if descriptor_of(&path).is_none() => path = path.with_file_name("").join(next),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// The number of the open descriptor that `path` itself stands for.
fn descriptor_of(path: &Path) -> Option<u32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = path.parent()?.canonicalize().ok()?;
    let is_own = |listing: &&str| Path::new(listing).canonicalize().is_ok_and(|it| it == folder);
    ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"].iter().any(is_own).then_some(number)
}

/// Gives `new` the owner and permissions of `old`, or fails if it could not take that one's place.
fn imitate(new: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        if old.nlink() > 1 {
            return Err(io::Error::other("its other names would keep the old content"));
        }
        fchown(new, Some(old.uid()), Some(old.gid()))?;
    }
    new.set_permissions(old.permissions())
}

fn temporary_prefix(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.partial-", &name[..name.floor_char_boundary(100)])
}

/// Removes temporary files that killed writers of `path` left beside it.
pub(super) fn remove_leftovers(path: &Path, is_leftover: impl Fn(&Path) -> bool) {
    let Some(Ok(siblings)) = path.parent().map(Path::read_dir) else { return };
    let prefix = temporary_prefix(path);
    for sibling in siblings.flatten() {
        if sibling.file_name().to_string_lossy().starts_with(&prefix)
            && is_leftover(&sibling.path())
        {
            let _harmless_if_it_stays = fs::remove_file(sibling.path());
        }
    }
}

/// A live writer holds the lock on its temporary file from before the first byte.
fn is_abandoned(temporary: &Path) -> bool {
    temporary.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() > 0)
        && File::open(temporary).is_ok_and(|file| file.try_lock_shared().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_removes_what_a_killed_writer_left_and_spares_a_live_one() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let (path, leftover) = (folder.path().join("a"), folder.path().join(".a.partial-killed"));
        let mut live = Replacement::begin(&path, Access::Usual)?;
        live.write_all(b"live")?;
        fs::write(&leftover, "half")?;

        Replacement::begin(&path, Access::Usual)?.commit()?;
        assert!(!leftover.exists());
        live.commit()?;
        assert_eq!(fs::read_to_string(path)?, "live");
        Ok(())
    }
}
