//! Errors and notices. For anyone but a person, each line is JSON.

use std::sync::Arc;

use agent_cli_codegen::text::plain;
use serde_json::{Value, json};

use super::progress::Board;
use super::text::style;
use super::{Envelope, wrap};
use crate::base::progress::{Gauge, ProgressLine};
use crate::base::text::harmless;
use crate::base::{Error, Json, Reporter};
use crate::host::{Caller, Host};

pub(crate) fn print_error(host: &Host, caller: Caller, error: &Error) {
    if caller != Caller::Person {
        return host.write_stderr(&format!("{}\n", Envelope::failure(error)));
    }
    let base = style(host, host.terminal.stderr);
    let label = base.clone().red().bold().apply_to("error:");
    let columns = host.terminal.width.filter(|_| host.terminal.stderr).unwrap_or(usize::MAX);
    let start = "error: ".len();
    let message = wrap::sentences(&harmless(&error.to_string()), start, columns);
    let mut text = format!("{label} {message}\n");
    let mut add = |label: &str, value: &str| {
        // A sentence starts with a capital. Anything else, such as a command, is there to be copied.
        let columns = if value.starts_with(char::is_uppercase) { columns } else { usize::MAX };
        let value = wrap::sentences(&harmless(value), label.len() + "  : ".len(), columns);
        let label = base.clone().cyan().apply_to(format!("{label}:"));
        text.push_str(&format!("  {label} {value}\n"));
    };
    if let Some(status) = error.get_code() {
        add("status", &status.to_string());
    }
    if let Some(code) = error.get_api_code() {
        add("code", code);
    }
    if let Some(id) = error.get_request_id() {
        add("request", id);
    }
    for scope in error.get_missing_scopes().unwrap_or_default() {
        add("scopes", scope);
    }
    for item in error.get_partial().unwrap_or_default() {
        add("done", item.as_str());
    }
    if let Some(records) = error.get_records() {
        let fates = [
            ("records done", &records.done),
            ("failed", &records.failed),
            ("unknown", &records.unknown),
            ("not started", &records.not_started),
        ];
        for (label, indexes) in fates.into_iter().filter(|(_, indexes)| !indexes.is_empty()) {
            add(label, &indexes.to_string());
        }
        if let Some(token) = &records.resume {
            add("resume", token);
        }
    }
    for request in
        error.field("writes").and_then(|it| it["in_flight"].as_array()).into_iter().flatten()
    {
        add("in flight", &plain(request));
    }
    for (name, value) in error.headers().map(Json::fields).unwrap_or_default() {
        add("header", &format!("{name}: {}", value.plain()));
    }
    if let Some(hint) = error.get_hint() {
        add("hint", hint);
    }
    host.write_stderr(&text);
}

/// Shows a command line's notices and progress.
pub(crate) struct Stderr {
    host: Host,
    caller: Caller,
    /// `None` unless a person is watching.
    board: Option<Arc<Board>>,
}

impl Stderr {
    /// Progress would only scroll by among the lines of a call that `is_traced`.
    pub(crate) fn new(host: Host, caller: Caller, is_traced: bool) -> Self {
        let is_watched = caller == Caller::Person && host.is_process && host.terminal.stderr;
        let has_board = is_watched && !is_traced && host.takes_escapes();
        Self { board: has_board.then(|| Board::new(host.clone())), host, caller }
    }
}

impl Reporter for Stderr {
    fn notice(&self, notice: Value) {
        if self.caller != Caller::Person {
            return self.host.write_stderr(&format!("{}\n", json!({"notice": notice})));
        }
        let mut text = plain(&notice["message"]).into_owned();
        for (name, value) in notice["headers"].as_object().into_iter().flatten() {
            text += &format!("\n  {name}: {}", plain(value));
        }
        let yellow = style(&self.host, self.host.terminal.stderr).yellow();
        self.host.write_stderr(&format!("{}\n", yellow.apply_to(harmless(&text))));
    }

    fn progress_line(&self, gauge: Gauge) -> Option<Arc<dyn ProgressLine>> {
        self.board.as_ref().map(|board| board.line(gauge))
    }
}
