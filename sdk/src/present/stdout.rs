//! The sink that prints a result on stdout.

use std::io::{self, BufWriter, Write};

use super::envelope::Envelope;
use super::terminal_text::{TerminalText, binary_refused};
use super::writer::{Medium, Stop, Writer};
use super::{Format, View, ViewSink};
use crate::base::{Error, Notice, Result};
use crate::call::reply::{Meta, Payload};
use crate::call::{Context, Outcome};
use crate::client::paging::{Goal, Pagination};
use crate::engine::gather;
use crate::host::{Host, Stdout};
use crate::manifest::Effect;

/// Ends lines of JSON that were cut short. It is not valid JSON, so whatever reads them fails too.
const UNFINISHED_LINE: &str = r#"{"unfinished":"#;

/// Prints help, a version or other text that has no envelope.
pub(crate) fn print_text(host: &Host, text: &str) -> Result<()> {
    let mut out = host.stdout();
    let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    written.or_else(|cause| judge(Stop::Output(cause), false))
}

/// Prints a result on stdout, and gives the exit code.
pub(crate) struct Printing;

impl ViewSink for Printing {
    type Delivered = u8;

    async fn show(self, cx: &Context, view: &View, outcome: Outcome) -> Result<u8> {
        let medium = if cx.host().terminal.stdout { Medium::Terminal } else { Medium::Pipe };
        print(cx, view, medium, gathered_for_budget(cx, outcome).await?).await
    }

    async fn show_bare(self, cx: &Context, view: &View, outcome: Outcome) -> Result<u8> {
        print(cx, view, Medium::File, outcome).await
    }
}

/// One budget holds for a whole stream, so its records become a list. The results for piped records
/// are calls of their own, and each has the budget to itself.
async fn gathered_for_budget(cx: &Context, outcome: Outcome) -> Result<Outcome> {
    let is_for_records = cx.options().each || cx.command().piped_param().is_some();
    let is_stream = matches!(outcome.payload, Payload::Stream(_));
    if cx.options().max_bytes.is_none() || is_for_records || !is_stream {
        return Ok(outcome);
    }
    let gathered = gather(cx, outcome.payload, Some(usize::MAX)).await?;
    let outcome = Outcome { payload: Payload::Json(gathered.data), ..outcome };
    Ok(outcome.meta("complete", gathered.is_complete))
}

async fn print(cx: &Context, view: &View, medium: Medium, outcome: Outcome) -> Result<u8> {
    let Outcome { payload, meta, mut pagination } = outcome;
    if let Payload::Exit(code) = payload {
        return Ok(code);
    }
    let is_stream = matches!(payload, Payload::Stream(_));
    let has_envelope = medium != Medium::File
        && view.format == Format::Json
        && !matches!(payload, Payload::Text(_));
    let mut out = Output {
        stdout: BufWriter::with_capacity(64 << 10, cx.host().stdout()),
        has_written: false,
        unfinished_mark: is_stream.then(|| unfinished_mark(cx, view, medium)).flatten(),
        terminal: (medium == Medium::File && cx.host().terminal.stdout).then(TerminalText::new),
    };
    let writer =
        Writer { cx, view, medium, out: &mut out, meta: &meta, pagination: &mut pagination };
    match writer.write(payload).await {
        Ok(()) => {
            out.unfinished_mark = None;
            if let Some(headers) = cx.shown_headers().filter(|_| !has_envelope || !out.has_written)
            {
                let notice = Notice::new("headers", "The response's headers:");
                cx.notices().send(notice.with("headers", serde_json::json!(headers)));
            }
            let shows_envelope = medium != Medium::File && view.shows_envelope();
            send_notices(cx, view, &meta, pagination.as_ref().filter(|_| !shows_envelope));
        }
        Err(_) if out.terminal.as_ref().is_some_and(|it| it.saw_binary) => {
            return Err(binary_refused());
        }
        Err(stop) => judge(stop, is_stream && cx.effect() != Effect::Read)?,
    }
    Ok(0)
}

/// What ends a stream that is cut short, so that the next command in a pipe does not take its
/// lines for all there are.
fn unfinished_mark(cx: &Context, view: &View, medium: Medium) -> Option<String> {
    if cx.host().terminal.stdout {
        return None;
    }
    if view.format == Format::Ndjson || (medium == Medium::File && view.is_bare_json()) {
        return Some(UNFINISHED_LINE.to_owned());
    }
    // A server's stream has no such mark, as its readers are promised a success on every line.
    let has_envelopes = medium == Medium::Pipe && view.shows_envelope();
    (cx.options().each && has_envelopes).then(|| {
        let error = Error::internal("interrupted", "The results end early; stderr says why");
        Envelope::failure(&error) + "\n"
    })
}

/// A reader that has had enough, such as `head`, is no failure unless it `leaves_work` undone.
fn judge(stop: Stop, leaves_work: bool) -> Result<()> {
    match stop {
        Stop::Failed(error) => Err(error),
        Stop::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe && !leaves_work => Ok(()),
        Stop::Output(cause) => Err(Error::io("write to", "stdout", cause)),
    }
}

/// Says on stderr what the printed form has no place for.
fn send_notices(cx: &Context, view: &View, meta: &Meta, unprinted: Option<&Pagination>) {
    if let Some(token) = unprinted.and_then(|it| it.next_token.as_deref()) {
        // A token can fill three lines, and nobody types it to see a second page.
        let is_glance = view.format == Format::Text
            && cx.host().terminal.stdout
            && cx.options().next_token.is_none()
            && cx.options().list_goal == Goal::OnePage;
        let other = if is_glance { "--max-items N" } else { &format!("--next-token {token}") };
        let message = format!("More items remain. Pass --all-pages, or {other}");
        cx.notices().send(Notice::new("more_pages", message).with("next_token", token));
    }
    if view.format == Format::Text {
        if cx.is_dry_run() {
            cx.notice("dry_run", "This was a dry run; nothing was changed");
        }
        for command in meta.get::<Vec<String>>("next").unwrap_or_default() {
            cx.notice("next", format!("Next: {command}"));
        }
        if let Some(command) = meta.get::<String>("rollback") {
            cx.notice("rollback", format!("To undo: {command}"));
        }
    }
    view.warn_of_unmatched_pick(cx);
}

/// stdout, which can show that its lines were cut short by a failure or a signal.
struct Output<'a> {
    stdout: BufWriter<Stdout<'a>>,
    has_written: bool,
    unfinished_mark: Option<String>,
    /// Present where what is meant for a file would reach a terminal.
    terminal: Option<TerminalText>,
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.has_written = true;
        let Some(terminal) = &mut self.terminal else { return self.stdout.write(bytes) };
        let text = terminal.pass(bytes).ok_or(io::ErrorKind::InvalidData)?;
        self.stdout.write_all(text.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

impl Drop for Output<'_> {
    fn drop(&mut self) {
        if let Some(mark) = self.unfinished_mark.take().filter(|_| self.has_written) {
            let _may_be_closed = self.stdout.write_all(mark.as_bytes()).and_then(|()| self.flush());
        }
    }
}
