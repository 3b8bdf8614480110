//! File operations that take care of symbolic links and executable bits.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::base::{Error, Result};

/// The bytes of a file, or `None` if there is none.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(content) => Ok(Some(content)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("read", path, cause)),
    }
}

/// The sorted names of its entries; none if `folder` cannot be read.
pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// Where `path` leads, also through links whose targets do not exist yet.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (dunce::canonicalize(&path), path.parent().zip(path.file_name())) {
        (Ok(real), _) => real,
        // A cycle of links fails with another error than `NotFound`, so the recursion ends.
        (Err(cause), Some((parent, name))) if cause.kind() == io::ErrorKind::NotFound => {
            let parent = real_path(parent);
            path.read_link().map_or_else(|_| parent.join(name), |to| real_path(&parent.join(to)))
        }
        _ => path,
    }
}

#[cfg(unix)]
pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o100 != 0)
}

#[cfg(not(unix))]
pub(crate) fn is_executable(_: &Path) -> bool {
    true
}

/// Lets whoever may read the file run it.
#[cfg(unix)]
pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
pub(crate) fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Makes a new file, and its folder if need be.
pub(super) fn write(path: &Path, content: &[u8], is_executable: bool) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = fs::File::options();
    if is_executable {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    io::Write::write_all(&mut options.write(true).create_new(true).open(path)?, content)
}

/// Removes a file, a folder, or a link itself.
pub(super) fn delete(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_file() => fs::remove_file(path),
        Ok(_) => fs::remove_dir_all(path),
        Err(_) => Ok(()),
    }
}
