//! `--env-file`.

use crate::base::{Error, Limits, Result, lock};
use crate::host::Host;

/// The file wins over the environment. Otherwise an inherited token could go to the file's address.
pub(crate) fn load_env_file(host: &Host, path: &str, limits: &Limits) -> Result<()> {
    let refuse =
        |cause: String| Error::invalid(format!("Cannot read {path}: {cause}")).param("--env-file");
    let text = host.read_text(path, limits).map_err(refuse)?;
    if text.contains('\0') {
        return Err(refuse("it holds a NUL character; save it as UTF-8".to_owned()));
    }
    let text = shield_dollars(&text.replace("\r\n", "\n").replace('\r', "\n")) + "\n";
    for entry in dotenvy::from_read_iter(text.as_bytes()) {
        let (name, value) = entry.map_err(|error| refuse(complaint(&text, &error)))?;
        lock(&host.vars).insert(name, restore_dollars(&value));
    }
    Ok(())
}

/// dotenvy always expands `$name`, which would silently cut a password such as `pa$word` short. A
/// NUL ends the name before it begins.
fn shield_dollars(text: &str) -> String {
    text.replace('$', "$\0")
}

/// A quoted `$` is still before its NUL; a bare one was dropped.
fn restore_dollars(value: &str) -> String {
    value.replace("$\0", "$").replace('\0', "$")
}

/// dotenvy's own message quotes the line, and so perhaps a secret.
fn complaint(text: &str, error: &dotenvy::Error) -> String {
    let start = match error {
        dotenvy::Error::LineParse(line, _) => text.find(line.trim_end()),
        _ => None,
    };
    let number = start.map(|at| text[..at].matches('\n').count() + 1);
    let line = number.map_or("a line".to_owned(), |number| format!("line {number}"));
    format!("{line} is not NAME=VALUE; put a value with spaces or backslashes in single quotes")
}
