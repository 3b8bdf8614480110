//! Replaces files atomically: a reader sees the old content or the new, never a mixture.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use tempfile::TempPath;

use super::text::decode_text;
use super::{Error, Result, blocking};

/// Who may read a new file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Access {
    /// Whoever could read the old one, or else as the umask says.
    Usual,
    /// Only the user. It is also flushed to disk, as it cannot be fetched again.
    Private,
}

/// The next content of a file. Dropping it leaves the file as it was.
pub(crate) struct Replacement {
    file: File,
    access: Access,
    /// Absent for a device or a pipe, which is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl Replacement {
    pub(crate) fn begin(path: &Path, access: Access) -> io::Result<Self> {
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file())
            || path.to_string_lossy().ends_with(std::path::is_separator)
        {
            return Ok(Self {
                file: File::options().write(true).open(path)?,
                access,
                rename: None,
            });
        }
        // Through a symlink, so that the link survives.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let create = |temporary: &Path| open_options(access).create_new(true).open(temporary);
        let made = tempfile::Builder::new()
            .prefix(&temporary_prefix(&path))
            .make_in(path.parent().unwrap_or(&path), create);
        let (file, temporary) = made?.into_parts();
        if access == Access::Usual {
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            // Where files cannot be locked, a leftover cannot be told from work in progress.
            if file.try_lock().is_ok() {
                remove_leftovers(&path, is_abandoned);
            }
        }
        Ok(Self { file, access, rename: Some((temporary, path)) })
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        let Some((temporary, path)) = self.rename else { return Ok(()) };
        if self.access == Access::Private {
            self.file.sync_all()?;
        }
        temporary.persist(&path)?;
        // Or a power cut could undo the rename, and bring back a refresh token that is spent.
        if let Some(folder) = path.parent().filter(|_| self.access == Access::Private) {
            let _not_every_system_can = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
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

/// Writes `content` to `path`, and makes its folder if need be.
pub(crate) fn replace(path: &Path, content: &[u8], access: Access) -> Result<()> {
    let write = || {
        create_parent(path, access)?;
        let mut file = Replacement::begin(path, access)?;
        file.write_all(content)?;
        file.commit()
    };
    blocking(write).map_err(|cause| Error::io("write", path, cause))
}

/// On Windows a user's own folders are private already.
fn open_options(access: Access) -> fs::OpenOptions {
    let mut options = File::options();
    options.write(true);
    if access == Access::Private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options
}

fn create_parent(path: &Path, access: Access) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    builder.recursive(true);
    if access == Access::Private {
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    }
    path.parent().map_or(Ok(()), |parent| builder.create(parent))
}

/// The text of a file, or `None` if there is none.
pub(crate) fn read(path: &Path) -> io::Result<Option<String>> {
    match blocking(|| fs::read(path)) {
        Ok(bytes) => {
            let text = decode_text(&bytes);
            text.map(Some).map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))
        }
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Tells one version of a file from the next, without opening it. A missing file has one too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stamp {
    modified: Option<SystemTime>,
    len: u64,
    /// A replacement is another file, even within one tick of the file system's clock.
    inode: u64,
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Self {
        let Ok(metadata) = path.metadata() else { return Self::default() };
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let inode = 0;
        Self { modified: metadata.modified().ok(), len: metadata.len(), inode }
    }
}

/// Shuts out other processes until it is dropped, or its process dies.
pub(crate) struct Lock(File);

impl Lock {
    /// The sidecar that [`Lock::beside`] locks.
    pub(crate) fn path_beside(path: &Path) -> PathBuf {
        path.with_extension("lock")
    }

    /// Changes the sidecar's [`Stamp`], to tell other processes that what it guards has changed.
    pub(crate) fn touch(&self) {
        let _they_notice_at_a_401 = self.0.set_modified(SystemTime::now());
    }

    /// Locks a sidecar, as a rename would replace `path` and its lock with it. What a killed
    /// writer left behind is removed.
    pub(crate) async fn beside(path: &Path) -> Result<Self> {
        let sidecar = Self::path_beside(path);
        let open = || {
            create_parent(path, Access::Private)
                .and_then(|()| open_options(Access::Private).create(true).open(&sidecar))
        };
        let lock = Self::acquire(blocking(open), &sidecar).await?;
        blocking(|| remove_leftovers(path, |_| true));
        Ok(lock)
    }

    /// Locks a folder and leaves nothing in it. Only Unix can lock the folder itself.
    pub(crate) async fn folder(path: &Path) -> Result<Self> {
        let elsewhere = || {
            open_options(Access::Usual)
                .create(true)
                .open(std::env::temp_dir().join("agent-cli-folders.lock"))
        };
        Self::acquire(if cfg!(unix) { File::open(path) } else { elsewhere() }, path).await
    }

    /// Polls, since blocking would stall the other calls of an MCP server, one of which may hold it.
    async fn acquire(file: io::Result<File>, path: &Path) -> Result<Self> {
        const PATIENCE: Duration = Duration::from_secs(120);
        let file = file.map_err(|cause| Error::io("lock", path, cause))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(fs::TryLockError::WouldBlock) if started.elapsed() < PATIENCE => {
                    tokio::time::sleep(Duration::from_millis(5)).await;
                }
                Err(cause) => return Err(Error::io("lock", path, cause)),
            }
        }
    }
}

fn temporary_prefix(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.partial-", &name[..name.floor_char_boundary(100)])
}

/// Removes temporary files that killed writers of `path` left beside it.
fn remove_leftovers(path: &Path, is_leftover: impl Fn(&Path) -> bool) {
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
