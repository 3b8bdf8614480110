//! Keeps the whole of a cut result. Its rest is read from here and never from the API, so no write
//! is repeated, and a list that changes meanwhile loses nothing.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use crate::base::files::{self, Access};
use crate::base::{Error, Json, Result, blocking, lock};

/// Past this, the results that were used longest ago make way. The latest always stays.
const MOST_BYTES_IN_MEMORY: usize = 64 << 20;
const TIME_IN_FOLDER: Duration = Duration::from_secs(60 * 60);

/// By ID, with the latest used last.
static MEMORY: Mutex<VecDeque<(Id, Json)>> = Mutex::new(VecDeque::new());

/// Random, so that only who was given a result can read its rest.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Id(u64);

impl Id {
    pub(super) fn new() -> Self {
        Self(getrandom::u64().unwrap_or_else(|_| fastrand::u64(..)))
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().map(Self)
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[derive(Clone)]
pub(super) enum Shelf {
    /// For a server, which outlives its calls.
    Memory,
    /// For a command line, which does not.
    Folder(Result<PathBuf>),
}

impl Shelf {
    pub(super) fn keep(&self, id: Id, envelope: &Json) -> Result<()> {
        let Self::Folder(folder) = self else {
            let mut kept = lock(&MEMORY);
            let mut bytes: usize = kept.iter().map(|(_, it)| it.as_str().len()).sum();
            while bytes + envelope.as_str().len() > MOST_BYTES_IN_MEMORY
                && let Some((_, oldest)) = kept.pop_front()
            {
                bytes -= oldest.as_str().len();
            }
            kept.push_back((id, envelope.clone()));
            return Ok(());
        };
        let folder = folder.clone()?;
        blocking(|| remove_old(&folder));
        files::replace(&folder.join(id.to_string()), envelope.as_str().as_bytes(), Access::Private)
    }

    pub(super) fn find(&self, id: Id) -> Result<Option<Json>> {
        let Self::Folder(folder) = self else {
            let mut kept = lock(&MEMORY);
            let found = kept.iter().position(|(own, _)| *own == id).and_then(|it| kept.remove(it));
            kept.extend(found.clone());
            return Ok(found.map(|(_, envelope)| envelope));
        };
        let path = folder.clone()?.join(id.to_string());
        let text = files::read(&path).map_err(|cause| Error::io("read", &path, cause))?;
        text.map(Json::parse).transpose()
    }
}

fn remove_old(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
        let is_ours = entry.file_name().to_str().and_then(Id::parse).is_some();
        if is_ours && age.is_some_and(|age| age > TIME_IN_FOLDER) {
            let _another_run_may_have = fs::remove_file(entry.path());
        }
    }
}
