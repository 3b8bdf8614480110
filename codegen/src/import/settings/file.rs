//! Reads the text of `agent-cli.toml`.
//!
//! TOML takes a key at the end of a file for a key of the last table, and refuses a key or a table
//! that comes twice. So the top-level keys may also stand in `[[general]]` tables, which can be
//! added at the end of any file, any number of times.

use std::str::FromStr;

use serde_json::{Map, Value};
use toml_edit::de::from_str;

use super::Settings;
use crate::Error;

/// The newest format that this release reads.
const FORMAT: i64 = 1;

impl FromStr for Settings {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let invalid = |cause: toml_edit::de::Error| Error::new(cause.to_string().trim_end());
        let mut written: Value = from_str(text).map_err(invalid)?;
        // The format is checked first, since a later format's keys would be reported as mistakes.
        if let Some(format) = written["format"].as_i64().filter(|format| *format > FORMAT) {
            return Err(Error::new(format!("format {format} needs a newer cargo-agent-cli")));
        }
        let mut settings: Self = from_str(text).map_err(|cause| match misplaced_key(text, &cause) {
            Some(key) => Error::new(format!(
                "{cause}`{key}` is a top-level key; move it above the first table, or put the line [[general]] before it"
            )),
            None => invalid(cause),
        })?;
        if !settings.general.is_empty() {
            merge_general(&mut written)?;
            settings = serde_json::from_value(written.clone())
                .map_err(|cause| Error::new(format!("in [[general]]: {cause}")))?;
        }
        Ok(Self { written, ..settings })
    }
}

/// The key that `error` is about, if its line would be right at the top of the file.
fn misplaced_key<'a>(text: &'a str, error: &toml_edit::de::Error) -> Option<&'a str> {
    let line_start = text.get(..error.span()?.start)?.rfind('\n')? + 1;
    let line = text[line_start..].lines().next()?;
    let (key, _) = line.split_once('=')?;
    from_str::<Settings>(line).is_ok().then(|| key.trim()).filter(|key| !key.starts_with('#'))
}

fn merge_general(written: &mut Value) -> Result<(), Error> {
    let Value::Object(top) = written else { return Ok(()) };
    let Some(Value::Array(tables)) = top.shift_remove("general") else { return Ok(()) };
    for table in tables {
        let Value::Object(table) = table else { continue };
        if let Some(key) =
            ["format", "document", "general"].iter().find(|it| table.contains_key(**it))
        {
            return Err(Error::new(format!(
                "`{key}` cannot be in [[general]]; move it to the top"
            )));
        }
        merge(top, table);
    }
    Ok(())
}

/// Lists and tables grow, and any other value is replaced.
fn merge(top: &mut Map<String, Value>, table: Map<String, Value>) {
    for (key, value) in table {
        match (top.entry(key).or_insert(Value::Null), value) {
            (Value::Array(items), Value::Array(more)) => items.extend(more),
            (Value::Object(entries), Value::Object(more)) => entries.extend(more),
            (earlier, value) => *earlier = value,
        }
    }
}
