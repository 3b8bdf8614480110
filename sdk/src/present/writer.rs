//! Writes a result in the format that the caller asked for, to stdout and to a file alike.

use std::io::{self, Write};

use futures_util::{FutureExt, StreamExt, TryStreamExt};

use super::text::Text;
use super::{Budget, Envelope, Format, View, csv, rows};
use crate::base::progress::Gauge;
use crate::base::text::harmless;
use crate::base::{Error, Json};
use crate::call::reply::{Meta, Payload, RecordResult, Streamed, Streaming};
use crate::call::{Context, Download};
use crate::client::events::Record;
use crate::client::paging::Pagination;

/// Why writing stopped.
pub(super) enum Stop {
    /// The destination took no more.
    Output(io::Error),
    Failed(Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// What is written to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Medium {
    Terminal,
    /// stdout, when it is no terminal.
    Pipe,
    /// `--output-file`, which gets the data without an envelope.
    File,
}

pub(super) struct Writer<'a, W> {
    pub(super) cx: &'a Context,
    pub(super) view: &'a View,
    pub(super) medium: Medium,
    pub(super) out: &'a mut W,
    pub(super) meta: &'a Meta,
    /// For a stream, this is known only once it has been written.
    pub(super) pagination: &'a mut Option<Pagination>,
}

impl<'a, W: Write> Writer<'a, W> {
    pub(super) async fn write(mut self, payload: Payload) -> Result<(), Stop> {
        let written = match payload {
            Payload::Json(data) => self.whole(&data),
            Payload::Stream(records) => self.stream(records).await,
            Payload::Text(text) => self.whole_text(&text),
            Payload::File(download) if self.medium == Medium::File => self.bytes(download).await,
            Payload::File(_) | Payload::Pages(_) | Payload::Raw(_) | Payload::Exit(_) => {
                Err(Error::contract("This result cannot be written here").into())
            }
        };
        written.and(self.out.flush().map_err(Stop::from))
    }

    fn whole(&mut self, data: &Json) -> Result<(), Stop> {
        let data = self.view.picked(data)?;
        if self.medium == Medium::File && self.view.is_bare_json() {
            return Ok(self.out.write_all(data.as_str().as_bytes())?);
        }
        match self.view.format {
            Format::Json => self.envelope(Envelope::of_result(
                self.cx,
                &data,
                self.pagination.as_ref(),
                self.meta,
            )),
            Format::Text => self.for_people().whole(self.out, &data),
            Format::Csv => self.csv(&data, &mut None),
            Format::Ndjson => {
                let mut written = Ok(());
                data.each_item(|item| {
                    if written.is_ok() {
                        written = self.line(item);
                    }
                });
                written
            }
        }
    }

    async fn stream(&mut self, mut records: Streaming) -> Result<(), Stop> {
        let mut csv_header = None;
        loop {
            // Flushing only before a wait shows each record at once, and still writes in bulk.
            let next = match records.next().now_or_never() {
                Some(ready) => ready,
                None => {
                    self.out.flush()?;
                    records.next().await
                }
            };
            match next.transpose()? {
                Some(Streamed::Record(record)) => self.record(record, &mut csv_header)?,
                Some(Streamed::End(pagination)) => *self.pagination = Some(pagination),
                Some(Streamed::Result(result)) => {
                    self.result(*result, &mut csv_header)?;
                    // Asking for the next one counts this one as printed, and may start a write.
                    self.out.flush()?;
                }
                None => return Ok(()),
            }
        }
    }

    fn record(
        &mut self,
        record: Record,
        csv_header: &mut Option<rows::Columns>,
    ) -> Result<(), Stop> {
        let data = self.view.picked(&record.data)?;
        if self.medium == Medium::File && self.view.is_bare_json() {
            return self.line(data.as_str());
        }
        match self.view.format {
            Format::Json => {
                let envelope = Envelope::of_call(self.cx, &data).with_meta(self.meta);
                self.envelope(
                    envelope.with("event", record.event).with("event_id", record.event_id),
                )
            }
            Format::Text => self.for_people().record(self.out, &data),
            Format::Csv => self.csv(&Json::array([data]), csv_header),
            Format::Ndjson => self.line(data.as_str()),
        }
    }

    fn for_people(&self) -> Text<'a> {
        Text { cx: self.cx, view: self.view, meta: self.meta }
    }

    /// One of many results. Each has an envelope of its own, but they share one header in csv.
    fn result(
        &mut self,
        RecordResult { data, meta, pagination }: RecordResult,
        csv_header: &mut Option<rows::Columns>,
    ) -> Result<(), Stop> {
        let format = self.view.format;
        let is_bare = self.medium == Medium::File && self.view.is_bare_json();
        if is_bare || (format == Format::Text && data.is_object()) {
            return self.record(data.into(), csv_header);
        }
        match format {
            Format::Json => {
                let data = self.view.picked(&data)?;
                self.envelope(Envelope::of_result(self.cx, &data, pagination.as_ref(), &meta))
            }
            // With no rows, it would settle on a header with no columns.
            Format::Csv if data.is_null() || data.count() == Some(0) => Ok(()),
            Format::Csv => self.csv(&self.view.picked(&data)?, csv_header),
            Format::Text | Format::Ndjson => self.whole(&data),
        }
    }

    async fn bytes(&mut self, Download { mut content, .. }: Download) -> Result<(), Stop> {
        let progress =
            self.cx.notices().progress(Gauge::Bytes { verb: "Downloading", total: content.len });
        while let Some(chunk) = content.chunks.try_next().await? {
            self.out.write_all(&chunk)?;
            progress.advance(chunk.len() as u64);
        }
        Ok(())
    }

    fn envelope(&mut self, envelope: Envelope<'_>) -> Result<(), Stop> {
        let budget = self.budget();
        #[cfg(feature = "jq")]
        if let Some(jq) = &self.view.jq {
            let lines = jq.run(envelope.to_string(), self.cx.limits())?;
            jq.warn_if_meant_for_data(self.cx, &lines, || envelope.to_string());
            let Some(budget) = budget.filter(|budget| !budget.holds(lines.trim_end_matches('\n')))
            else {
                return self.text(&lines);
            };
            // Bare lines have no place to say that they were cut.
            let data = jq.data_here(envelope.to_string(), self.cx.limits())?;
            let envelope = envelope.with_data(&data).to_string();
            return self.line(&budget.fit_result(self.cx, envelope, None));
        }
        let Some(budget) = budget else { return Ok(writeln!(self.out, "{envelope}")?) };
        self.line(&budget.fit_result(self.cx, envelope.to_string(), self.pagination.as_ref()))
    }

    /// Text that is over the budget becomes the data of an envelope, which can say so.
    fn whole_text(&mut self, text: &str) -> Result<(), Stop> {
        let line = text.strip_suffix('\n').unwrap_or(text);
        if self.budget().is_some_and(|budget| !budget.holds(line)) {
            return self.whole(&Json::new(text)?);
        }
        self.text(text)
    }

    /// A file gets everything.
    fn budget(&self) -> Option<Budget> {
        Budget::of(self.cx).filter(|_| self.medium != Medium::File)
    }

    fn csv(&mut self, records: &Json, header: &mut Option<rows::Columns>) -> Result<(), Stop> {
        csv::write(
            self.out,
            records,
            header,
            self.view.pick.as_ref(),
            self.medium == Medium::Terminal,
        )
    }

    fn text(&mut self, text: &str) -> Result<(), Stop> {
        let shown = if self.medium == Medium::Terminal { harmless(text) } else { text.into() };
        Ok(self.out.write_all(shown.as_bytes())?)
    }

    fn line(&mut self, json: &str) -> Result<(), Stop> {
        self.out.write_all(json.as_bytes())?;
        Ok(self.out.write_all(b"\n")?)
    }
}
