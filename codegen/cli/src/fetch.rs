//! Fetches a document, which may be behind a login.

use agent_cli_sdk::prelude::*;

const FLAG: &str = "--document-header";

/// The document at `url`, which messages call `shown`. The `headers`, or else those in the variable,
/// go only to its origin: the SDK drops every header at a redirect to another.
pub async fn document(cx: &Context, url: &str, shown: &str, headers: &[String]) -> Result<Vec<u8>> {
    let variable = cx.env_name("document_header");
    let exported = cx.env(&variable).unwrap_or_default();
    let (source, lines): (&str, Vec<_>) = if headers.is_empty() {
        (&variable, exported.lines().filter(|line| !line.trim().is_empty()).collect())
    } else {
        (FLAG, headers.iter().map(String::as_str).collect())
    };
    let mut call = cx.get(url);
    for line in &lines {
        let (name, value) = split(line).ok_or_else(|| {
            Error::validation("invalid_argument", format!("{source} must be `Name: value`"))
                .param(source)
        })?;
        cx.conceal(value);
        // A server may echo a token without the `Bearer` before it, or one cookie of several.
        value.split([' ', ';', '=']).filter(|part| part.len() >= 8).for_each(|it| cx.conceal(it));
        call = call.header(name, value);
    }

    let way_on = if lines.is_empty() {
        format!(
            "If it is behind a login, pass {FLAG} 'Authorization: Bearer TOKEN' or put that header \
             in {variable}. Or save the document, and give the file's path"
        )
    } else {
        format!(
            "Check the header from {source}; it does not follow a redirect to another origin. Or \
             save the document, and give the file's path"
        )
    };
    match call.download().await {
        Ok(download) => download.bytes(cx).await,
        // Many servers hide from a stranger that a thing exists.
        Err(error) if matches!(error.get_code(), Some(401 | 403 | 404)) => Err(error.hint(way_on)),
        // The SDK takes no HTML page for a file, be it a login form or a viewer of the document.
        Err(error) if error.subtype() == "decode_failure" => {
            let message = format!("Cannot import {shown}. {error}");
            Err(Error::validation("invalid_argument", message).hint(way_on))
        }
        Err(error) => Err(error),
    }
}

/// No error repeats any of `line`, since all of it may be the secret.
fn split(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once(':')?;
    let (name, value) = (name.trim(), value.trim());
    let is_name =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    (is_name && !value.is_empty()).then_some((name, value))
}
