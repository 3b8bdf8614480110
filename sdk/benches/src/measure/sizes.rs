//! The size of each binary without its symbols, which only some profiles remove.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::subject::Subject;
use crate::tools;

pub const LIMIT_MB: f64 = 11.0;

/// In millions of bytes.
pub type Sizes = BTreeMap<Subject, Result<f64>>;

/// Leaves out curl, most of which is in shared libraries.
pub fn stripped(programs: &BTreeMap<Subject, PathBuf>) -> Sizes {
    let built = programs.iter().filter(|&(&subject, _)| subject != Subject::Curl);
    built.map(|(&subject, program)| (subject, megabytes(program))).collect()
}

fn megabytes(program: &Path) -> Result<f64> {
    let folder = TempDir::new()?;
    let copy = folder.path().join("stripped");
    tools::succeed(Command::new("strip").arg("-o").arg(&copy).arg(program))?;
    Ok(copy.metadata()?.len() as f64 / 1e6)
}
