//! `--env-file`.

use crate::host::{Host, lock};
use crate::{Error, Limits, Result};

/// The file wins over the environment. Otherwise an inherited token could go to the file's address.
pub(crate) fn load_env_file(host: &Host, path: &str, limits: &Limits) -> Result<()> {
    let refuse =
        |cause: String| Error::invalid(format!("Cannot read {path}: {cause}")).param("--env-file");
    let text = host.read_text(path, limits).map_err(refuse)?.replace("\r\n", "\n");
    for entry in dotenvy::from_read_iter(text.as_bytes()) {
        // dotenvy's own message quotes the line, and so perhaps a secret.
        let (name, value) = entry.map_err(|error| {
            let at = if let dotenvy::Error::LineParse(line, _) = &error {
                text.find(line.trim_end())
            } else {
                None
            };
            let line = at.map_or("a line".to_owned(), |at| {
                format!("line {}", text[..at].matches('\n').count() + 1)
            });
            refuse(format!("{line} is not NAME=VALUE; put a value with spaces in quotes"))
        })?;
        lock(&host.vars).insert(name, value);
    }
    Ok(())
}
