//! Errors, notices and questions. Outside text mode each line is JSON.

use std::io::BufRead;

use agent_cli_codegen::text::plain;
use serde_json::{Value, json};

use super::text::style;
use super::{Envelope, harmless};
use crate::base::{Error, Result, lock};
use crate::call::Context;
use crate::host::Host;

/// If stderr is broken too, the exit code is all that is left.
fn write(host: &Host, text: &str) {
    let mut stderr = lock(&host.stderr);
    let _nowhere_to_report = stderr.write_all(text.as_bytes()).and_then(|()| stderr.flush());
}

pub(crate) fn print_error(host: &Host, is_text: bool, error: &Error) {
    if !is_text {
        return write(host, &format!("{}\n", Envelope::failure(error)));
    }
    let base = style(host, host.terminal.stderr);
    let mut text = format!(
        "{} {}\n",
        base.clone().red().bold().apply_to("error:"),
        harmless(&error.to_string())
    );
    let labels = [
        ("code", "status"),
        ("request_id", "request"),
        ("missing_scopes", "scopes"),
        ("partial", "done"),
        ("hint", "hint"),
    ];
    for (field, label) in labels {
        let values = error
            .field(field)
            .map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        for value in values.unwrap_or_default() {
            let label = base.clone().cyan().apply_to(format!("{label}:"));
            text.push_str(&format!("  {label} {}\n", harmless(&plain(value))));
        }
    }
    write(host, &text);
}

pub(crate) fn notice(cx: &Context, notice: Value) {
    let host = cx.host();
    if cx.options().keeps_notices {
        return cx.state().notices.push(notice);
    }
    if !cx.options().is_text {
        return write(host, &format!("{}\n", json!({"notice": notice})));
    }
    let headers = notice["headers"].as_object().into_iter().flatten();
    let headers: String =
        headers.map(|(name, value)| format!("\n  {name}: {}", plain(value))).collect();
    let text = harmless(&format!("{}{headers}", plain(&notice["message"]))).into_owned();
    write(host, &format!("{}\n", style(host, host.terminal.stderr).yellow().apply_to(text)));
}

/// Asks the person at the terminal for one line.
pub(crate) fn ask(cx: &Context, question: &str, is_secret: bool) -> Result<String> {
    let host = cx.host();
    write(host, &harmless(question));
    let answer = if is_secret && host.is_process {
        console::Term::stderr().read_secure_line()
    } else {
        let mut line = String::new();
        lock(&host.stdin).read_line(&mut line).map(|_| line)
    };
    Ok(answer.map_err(|cause| Error::io("read", "stdin", cause))?.trim().to_owned())
}
