//! The only module that prints.

mod csv;
mod envelope;
#[cfg(feature = "jq")]
mod jq;
mod progress;
mod rows;
mod stderr;
mod table;
mod text;
mod view;

use std::io::{self, BufWriter, Write};

use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use serde_json::{Map, Value, json};

pub(crate) use envelope::Envelope;
pub(crate) use progress::Progress;
pub(crate) use stderr::{ask, notice, print_error};
pub(crate) use text::harmless;
pub use view::Format;
pub(crate) use view::View;

use crate::base::{Error, Json, Result, lock};
use crate::call::reply::{Payload, Record};
use crate::call::{Context, Outcome};
use crate::host::Host;
use crate::manifest::Effect;

/// Why printing stopped.
enum Stop {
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

/// Locks for each write alone, as a stream waits between them.
struct Stdout<'a>(&'a Host);

impl Write for Stdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.widen_stdout_for(bytes.len());
        lock(&self.0.stdout).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        lock(&self.0.stdout).flush()
    }
}

/// Prints help, a version or other text that has no envelope.
pub(crate) fn print_text(host: &Host, text: &str) -> Result<()> {
    let mut out = Stdout(host);
    let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    written.or_else(|cause| Stop::Stdout(cause).into_result(false))
}

pub(crate) async fn print(cx: &Context, view: &View, outcome: Outcome) -> Result<()> {
    let Outcome { payload, meta } = outcome;
    let leaves_work = matches!(payload, Payload::Stream(_)) && cx.effect() != Effect::Read;
    let out = BufWriter::with_capacity(64 << 10, Stdout(cx.host()));
    let mut printer = Printer { cx, view, meta: &meta, out, columns: None };
    let printed = match payload {
        Payload::Json(data) => printer.whole(&data),
        Payload::Stream(records) => printer.stream(records).await,
        Payload::Text(text) if cx.host().terminal.stdout => {
            return print_text(cx.host(), &harmless(&text));
        }
        Payload::Text(text) => return print_text(cx.host(), &text),
        Payload::File(_) | Payload::Pages(_) => {
            return Err(Error::contract("This result needs --output-file"));
        }
    };
    let flushed = printer.out.flush().map_err(Stop::from);
    match printed.and(flushed) {
        Ok(()) => tell_the_rest(cx, view, &meta),
        Err(stop) => return stop.into_result(leaves_work),
    }
    Ok(())
}

struct Printer<'a> {
    cx: &'a Context,
    view: &'a View,
    meta: &'a Map<String, Value>,
    out: BufWriter<Stdout<'a>>,
    /// The header that csv has printed.
    columns: Option<rows::Columns>,
}

impl Printer<'_> {
    fn whole(&mut self, data: &Json) -> Result<(), Stop> {
        let data = self.view.picked(data)?;
        match self.view.format {
            Format::Json => self.envelope(&Envelope::new(self.cx, &data, self.meta)),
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

    async fn stream(
        &mut self,
        mut records: BoxStream<'static, Result<Record>>,
    ) -> Result<(), Stop> {
        loop {
            // Flushing only before a wait shows each record at once, and still writes in bulk.
            let next = match records.next().now_or_never() {
                Some(ready) => ready,
                None => {
                    self.out.flush()?;
                    records.next().await
                }
            };
            let Some(Record { data, event }) = next.transpose()? else { return Ok(()) };
            let data = self.view.picked(&data)?;
            match self.view.format {
                Format::Json => {
                    self.envelope(&Envelope::record(self.cx, &data, event, self.meta))?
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

    fn csv(&mut self, records: &Json) -> Result<(), Stop> {
        let is_terminal = self.cx.host().terminal.stdout;
        csv::write(&mut self.out, records, &mut self.columns, self.view.pick.as_ref(), is_terminal)
    }
}

fn line(out: &mut impl Write, text: &str) -> io::Result<()> {
    out.write_all(text.as_bytes())?;
    out.write_all(b"\n")
}

/// Says on stderr what the printed form has no place for.
fn tell_the_rest(cx: &Context, view: &View, meta: &Map<String, Value>) {
    let token = cx.state().pagination.as_ref().and_then(|it| it.next_token.clone());
    if let Some(token) = token.filter(|_| !view.shows_envelope()) {
        let message = format!("More items remain. Pass --all-pages, or --next-token {token}");
        cx.report(json!({"type": "more_pages", "message": message, "next_token": token}));
    }
    if view.format == Format::Text {
        if cx.is_dry_run() {
            cx.notice("dry_run", "This was a dry run; nothing was changed");
        }
        let next = meta.get("next").and_then(Value::as_array).into_iter().flatten();
        next.filter_map(Value::as_str).for_each(|it| cx.notice("next", format!("Next: {it}")));
        meta.get("rollback")
            .and_then(Value::as_str)
            .inspect(|it| cx.notice("rollback", format!("To undo: {it}")));
    }
    if let Some(pick) = &view.pick {
        pick.warn_of_unmatched(cx);
    }
}
