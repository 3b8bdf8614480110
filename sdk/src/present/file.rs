//! `--output-file`: the file appears whole, or not at all.

use std::io::{BufWriter, Write};

use futures_util::TryStreamExt;
use serde_json::json;

use crate::base::files::{Access, Replacement};
use crate::base::progress::Gauge;
use crate::base::{Error, Json, Result, blocking};
use crate::call::reply::{Payload, Streamed};
use crate::call::{Context, Download, Outcome};
use crate::engine::Sink;

/// Writes the result to the call's output file, if it has one, and hands the sink inside an account
/// of that file in its place.
pub(crate) struct Saving<S> {
    then: S,
    file: Option<OutputFile>,
}

struct OutputFile {
    path: String,
    writer: BufWriter<Replacement>,
}

impl<S> Saving<S> {
    pub(crate) fn new(then: S) -> Self {
        Self { then, file: None }
    }
}

impl<S: Sink> Sink for Saving<S> {
    type Delivered = S::Delivered;

    fn open(&mut self, cx: &Context) -> Result<()> {
        let Some(path) = cx.options().output_file.clone().filter(|_| !cx.is_dry_run()) else {
            return Ok(());
        };
        cx.allow_local_files()?;
        let file =
            blocking(|| Replacement::begin(&cx.path(&path), Access::Usual)).map_err(|cause| {
                Error::bad_argument("--output-file", format!("{path} cannot be written: {cause}"))
            })?;
        self.file = Some(OutputFile { path, writer: BufWriter::new(file) });
        Ok(())
    }

    async fn deliver(self, cx: &Context, mut outcome: Outcome) -> Result<S::Delivered> {
        if let Some(file) = self.file {
            outcome = file.save(cx, outcome).await?;
        }
        self.then.deliver(cx, outcome).await
    }
}

impl OutputFile {
    async fn save(mut self, cx: &Context, mut outcome: Outcome) -> Result<Outcome> {
        let total = match &outcome.payload {
            Payload::File(download) => download.content.len,
            _ => None,
        };
        let progress = cx.notices().progress(Gauge::Bytes { verb: "Downloading", total });
        let failed = |cause| Error::io("write", &self.path, cause);
        let mut write = |bytes: &[u8]| {
            progress.advance(bytes.len() as u64);
            blocking(|| self.writer.write_all(bytes)).map_err(failed)
        };
        let content_type = match outcome.payload {
            Payload::File(Download { mut content, content_type }) => {
                while let Some(chunk) = content.chunks.try_next().await? {
                    write(&chunk)?;
                }
                content_type
            }
            Payload::Json(data) => {
                write(data.as_str().as_bytes())?;
                Some("application/json".to_owned())
            }
            Payload::Text(text) => {
                write(text.as_bytes())?;
                Some("text/plain".to_owned())
            }
            Payload::Stream(mut stream) => {
                while let Some(streamed) = stream.try_next().await? {
                    match streamed {
                        Streamed::Record(record) => write(format!("{}\n", record.data).as_bytes())?,
                        Streamed::End(pagination) => outcome.pagination = Some(pagination),
                    }
                }
                Some("application/x-ndjson".to_owned())
            }
            Payload::Pages(_) | Payload::Exit(_) => {
                return Err(Error::contract("This result cannot be saved"));
            }
        };
        blocking(|| self.writer.into_inner()?.commit()).map_err(failed)?;
        let data =
            json!({"path": self.path, "bytes": progress.position(), "content_type": content_type});
        Ok(Outcome { payload: Payload::Json(Json::from(data)), ..outcome })
    }
}
