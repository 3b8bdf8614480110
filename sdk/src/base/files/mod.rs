//! Reads, replaces and locks whole files.

mod busy;
mod replace;
mod spool;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

pub(crate) use busy::when_free;
pub(crate) use replace::{Replacement, names_stdout};
pub(crate) use spool::Spool;

use self::replace::remove_leftovers;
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

pub(crate) fn create_parent(path: &Path, access: Access) -> io::Result<()> {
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
    match blocking(|| when_free(|| fs::read(path))) {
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
        let lock = Self::acquire(blocking(|| Self::open(&sidecar)), &sidecar).await?;
        blocking(|| remove_leftovers(path, |_| true));
        Ok(lock)
    }

    /// The same lock, if it can be had at once.
    pub(crate) fn try_beside(path: &Path) -> Option<Self> {
        let file = Self::open(&Self::path_beside(path)).ok()?;
        file.try_lock().is_ok().then_some(Self(file))
    }

    fn open(sidecar: &Path) -> io::Result<File> {
        create_parent(sidecar, Access::Private)?;
        open_options(Access::Private).create(true).open(sidecar)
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

/// What keeps a file that the caller named from being read, in plain words.
pub(crate) fn why_unreadable(path: &str, cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => format!("there is no file {path}"),
        io::ErrorKind::PermissionDenied => format!("there is no permission to open {path}"),
        _ => format!("{path}: {cause}"),
    }
}
