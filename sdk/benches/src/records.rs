//! What a subject reads on stdin, in the rows that make many calls.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Stdio;

use anyhow::Result;
use serde_json::json;

use crate::server::orders::Note;

/// The form of a line.
#[derive(Clone, Copy, Debug)]
pub enum Records {
    /// A call of `get`, for `batch`.
    Calls,
    /// A note, for `--each`.
    Notes,
    /// A note's arguments, for xargs.
    Words,
}

impl Records {
    /// A file in `folder` with this many, written at its first use.
    pub fn open(self, count: usize, folder: &Path) -> Result<Stdio> {
        let path = folder.join(format!("{self:?}-{count}.txt"));
        if !path.exists() {
            let mut file = BufWriter::new(File::create(&path)?);
            (0..count).try_for_each(|number| writeln!(file, "{}", self.line(number)))?;
            file.flush()?;
        }
        Ok(File::open(path)?.into())
    }

    fn line(self, number: usize) -> String {
        let note = Note::numbered(number);
        match self {
            Self::Calls => json!({ "command": "get", "args": { "number": number } }).to_string(),
            Self::Notes => json!(note).to_string(),
            Self::Words => format!("{number} --text {}", note.text),
        }
    }
}
