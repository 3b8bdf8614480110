//! The list of files that we wrote into a folder, by hash, so that we never touch another's.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use agent_cli_codegen::render::File;
use agent_cli_codegen::text::sha256;
use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::base::files::{self, Access};
use crate::base::stored::{from_stored, to_stored};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The CLI that wrote them.
    pub(crate) cli: String,
    pub(crate) files: BTreeMap<String, String>,
}

impl Record {
    pub(crate) fn of(cli: &str, files: &[File]) -> Self {
        Self {
            cli: cli.to_owned(),
            files: files.iter().map(|it| (it.path.clone(), hash(&it.content))).collect(),
        }
    }

    /// The record at `path`, if `cli` wrote it. One that is damaged proves nothing, and so counts as
    /// absent.
    pub(crate) fn load(path: &Path, cli: &str) -> Option<Self> {
        let record: Self = from_stored(&files::read(path).ok()??).ok()?;
        // A record may come with a cloned repository, and must not lead us out of its folder.
        let stays_inside = |file: &String| {
            Path::new(file).components().all(|it| matches!(it, Component::Normal(_)))
        };
        (record.cli == cli && record.files.keys().all(stays_inside)).then_some(record)
    }

    /// Whether `content` is what we wrote to `path`.
    pub(crate) fn matches(&self, path: &str, content: &[u8]) -> bool {
        self.files.get(path) == Some(&hash(content))
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        files::replace(path, to_stored(self)?.as_bytes(), Access::Usual)
    }
}

/// The hash of the file at `path`, or `None` if there is none.
pub(super) fn hash_on_disk(path: &Path) -> Result<Option<String>> {
    Ok(super::read(path)?.map(|content| hash(&content)))
}

/// Line endings do not count, since git may change them.
fn hash(content: &[u8]) -> String {
    match std::str::from_utf8(content) {
        Ok(text) if text.contains('\r') => sha256(text.replace("\r\n", "\n")),
        _ => sha256(content),
    }
}
