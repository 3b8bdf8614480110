//! `--output-file`: the file appears whole, or not at all.

use std::io::{BufWriter, Write};

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt};
use serde_json::json;

use crate::base::files::{Access, Replacement};
use crate::base::{Error, Json, Result};
use crate::call::reply::Payload;
use crate::call::{Context, Download, Outcome};
use crate::present::Progress;
use crate::transport::Content;

pub(super) struct Target {
    path: String,
    file: Replacement,
}

impl Target {
    /// Opens the file before anything is sent, so that a bad path costs nothing.
    pub(super) fn prepare(cx: &Context) -> Result<Option<Self>> {
        let Some(path) = cx.options().output_file.clone().filter(|_| !cx.is_dry_run()) else {
            return Ok(None);
        };
        cx.allow_local_files()?;
        let file = Replacement::begin(&cx.path(&path), Access::Usual).map_err(|cause| {
            Error::invalid(format!("--output-file {path} cannot be written: {cause}"))
                .param("--output-file")
        })?;
        Ok(Some(Self { path, file }))
    }

    pub(super) async fn save(self, cx: &Context, outcome: Outcome) -> Result<Outcome> {
        let Self { path, mut file } = self;
        let Download { mut content, content_type } = match outcome.payload {
            Payload::File(download) => download,
            Payload::Json(data) => Download::new("application/json", data.as_str()),
            Payload::Text(text) => Download::new("text/plain", text),
            Payload::Stream(records) => {
                let chunks =
                    records.map_ok(|record| Bytes::from(format!("{}\n", record.data))).boxed();
                Download::new("application/x-ndjson", Content { chunks, len: None })
            }
            Payload::Pages(_) => return Err(Error::contract("Pages were returned unfetched")),
        };
        let failed = |cause| Error::io("write", &path, cause);
        let progress = Progress::bytes(cx, "Downloading", content.len);
        let mut writer = BufWriter::new(&mut file);
        while let Some(chunk) = content.chunks.try_next().await? {
            writer.write_all(&chunk).map_err(failed)?;
            progress.advance(chunk.len() as u64);
        }
        writer.flush().map_err(failed)?;
        drop(writer);
        file.commit().map_err(failed)?;
        let data =
            json!({"path": path, "bytes": progress.position(), "content_type": content_type});
        Ok(Outcome { payload: Payload::Json(Json::from(data)), meta: outcome.meta })
    }
}
