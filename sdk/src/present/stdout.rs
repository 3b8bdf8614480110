//! Prints a result in the format that the caller asked for.

use std::io::{self, BufWriter, Write};

use futures_util::{FutureExt, StreamExt};
use serde_json::{Map, Value};

use super::{Envelope, Format, View, csv, rows, text};
use crate::base::text::harmless;
use crate::base::{Error, Json, Notice, Result};
use crate::call::reply::{Payload, Streamed, Streaming};
use crate::call::{Context, Outcome};
use crate::client::events::Record;
use crate::client::paging::Pagination;
use crate::engine::Sink;
use crate::host::{Host, Stdout};
use crate::manifest::Effect;

/// Why printing stopped.
pub(super) enum Stop {
    Stdout(io::Error),
    Failed(Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Stdout(error)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Stop {
    /// A reader that has had enough, such as `head`, is no failure unless work was cut short.
    fn into_result(self, leaves_work: bool) -> Result<()> {
        match self {
            Self::Failed(error) => Err(error),
            Self::Stdout(cause) if cause.kind() == io::ErrorKind::BrokenPipe && !leaves_work => {
                Ok(())
            }
            Self::Stdout(cause) => Err(Error::io("write to", "stdout", cause)),
        }
    }
}

/// Prints help, a version or other text that has no envelope.
pub(crate) fn print_text(host: &Host, text: &str) -> Result<()> {
    let mut out = host.stdout();
    let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    written.or_else(|cause| Stop::Stdout(cause).into_result(false))
}

/// Prints a result on stdout, and gives the exit code.
pub(crate) struct Printing(pub(crate) View);

impl Sink for Printing {
    type Delivered = u8;

    async fn deliver(self, cx: &Context, outcome: Outcome) -> Result<u8> {
        let Outcome { payload, meta, pagination } = outcome;
        let host = cx.host();
        let leaves_work = matches!(payload, Payload::Stream(_)) && cx.effect() != Effect::Read;
        let out = BufWriter::with_capacity(64 << 10, host.stdout());
        let mut printer =
            Printer { cx, view: &self.0, meta: &meta, pagination, out, columns: None };
        let printed = match payload {
            Payload::Json(data) => printer.whole(&data),
            Payload::Stream(records) => printer.stream(records).await,
            Payload::Text(text) => {
                let shown =
                    if host.terminal.stdout { harmless(&text) } else { text.as_str().into() };
                return print_text(host, &shown).map(|()| 0);
            }
            Payload::Exit(code) => return Ok(code),
            Payload::File(_) | Payload::Pages(_) => {
                return Err(Error::contract("This result needs --output-file"));
            }
        };
        let flushed = printer.out.flush().map_err(Stop::from);
        match printed.and(flushed) {
            Ok(()) => printer.send_notices(),
            Err(stop) => stop.into_result(leaves_work)?,
        }
        Ok(0)
    }
}

struct Printer<'a> {
    cx: &'a Context,
    view: &'a View,
    meta: &'a Map<String, Value>,
    pagination: Option<Pagination>,
    out: BufWriter<Stdout<'a>>,
    /// The header that csv has printed.
    columns: Option<rows::Columns>,
}

impl Printer<'_> {
    fn whole(&mut self, data: &Json) -> Result<(), Stop> {
        let data = self.view.picked(data)?;
        match self.view.format {
            Format::Json => {
                let envelope =
                    Envelope::of_call(self.cx, &data).with("pagination", self.pagination.as_ref());
                self.envelope(&envelope.with_meta(self.meta))
            }
            Format::Text => {
                Ok(self.out.write_all(text::whole(self.cx, self.view, &data)?.as_bytes())?)
            }
            Format::Csv => self.csv(&data),
            Format::Ndjson => {
                let mut written = Ok(());
                data.each_item(|item| {
                    if written.is_ok() {
                        written = line(&mut self.out, item);
                    }
                });
                Ok(written?)
            }
        }
    }

    async fn stream(&mut self, mut records: Streaming) -> Result<(), Stop> {
        loop {
            // Flushing only before a wait shows each record at once, and still writes in bulk.
            let next = match records.next().now_or_never() {
                Some(ready) => ready,
                None => {
                    self.out.flush()?;
                    records.next().await
                }
            };
            let Record { data, event } = match next.transpose()? {
                Some(Streamed::Record(record)) => record,
                Some(Streamed::End(pagination)) => {
                    self.pagination = Some(pagination);
                    continue;
                }
                None => return Ok(()),
            };
            let data = self.view.picked(&data)?;
            match self.view.format {
                Format::Json => {
                    let envelope = Envelope::of_call(self.cx, &data).with_meta(self.meta);
                    self.envelope(&envelope.with("event", event))?;
                }
                Format::Text => {
                    self.out.write_all(text::record(self.cx, self.view, &data)?.as_bytes())?
                }
                Format::Csv => self.csv(&Json::array([data]))?,
                Format::Ndjson => line(&mut self.out, data.as_str())?,
            }
        }
    }

    fn envelope(&mut self, envelope: &Envelope<'_>) -> Result<(), Stop> {
        #[cfg(feature = "jq")]
        if let Some(jq) = &self.view.jq {
            let is_terminal = self.cx.host().terminal.stdout;
            let text = jq.run(&envelope.to_string(), self.cx.limits())?;
            let text = if is_terminal { harmless(&text) } else { text.as_str().into() };
            return Ok(self.out.write_all(text.as_bytes())?);
        }
        Ok(writeln!(self.out, "{envelope}")?)
    }

    /// Says on stderr what the printed form has no place for.
    fn send_notices(&self) {
        let cx = self.cx;
        let token = self.pagination.as_ref().and_then(|it| it.next_token.as_deref());
        if let Some(token) = token.filter(|_| !self.view.shows_envelope()) {
            let message = format!("More items remain. Pass --all-pages, or --next-token {token}");
            cx.notices().send(Notice::new("more_pages", message).with("next_token", token));
        }
        if self.view.format == Format::Text {
            if cx.is_dry_run() {
                cx.notice("dry_run", "This was a dry run; nothing was changed");
            }
            let suggestions = self.meta.get("next").and_then(Value::as_array);
            for command in suggestions.into_iter().flatten().filter_map(Value::as_str) {
                cx.notice("next", format!("Next: {command}"));
            }
            if let Some(command) = self.meta.get("rollback").and_then(Value::as_str) {
                cx.notice("rollback", format!("To undo: {command}"));
            }
        }
        self.view.warn_of_unmatched_pick(cx);
    }

    fn csv(&mut self, records: &Json) -> Result<(), Stop> {
        let is_terminal = self.cx.host().terminal.stdout;
        csv::write(&mut self.out, records, &mut self.columns, self.view.pick.as_ref(), is_terminal)
    }
}

fn line(out: &mut impl Write, text: &str) -> io::Result<()> {
    out.write_all(text.as_bytes())?;
    out.write_all(b"\n")
}
