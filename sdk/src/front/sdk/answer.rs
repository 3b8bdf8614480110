//! The sink that sends an SDK what the command line would print.

use std::io::{self, Write};
use std::sync::Arc;

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use serde_json::json;

use super::outlet::Outlet;
use crate::base::Result;
use crate::call::reply::Payload;
use crate::call::{Context, Outcome};
use crate::present::{View, ViewSink, write_bare, write_for_program};

/// A part is sent when it has this many bytes, or else before the next wait.
const PART_BYTES: usize = 64 << 10;

/// Sends records and downloads as they come, and gives the payload of the call's last frame.
pub(super) struct Answering(pub(super) Arc<Outlet>);

impl ViewSink for Answering {
    type Delivered = Vec<u8>;

    async fn show(self, cx: &Context, view: &View, outcome: Outcome) -> Result<Vec<u8>> {
        let mut whole = Vec::new();
        if matches!(outcome.payload, Payload::Stream(_)) {
            let mut parts = Parts::new(&self.0, Cut::AfterLines);
            write_for_program(cx, view, self.paced(outcome), &mut parts).await?;
        } else {
            write_for_program(cx, view, outcome, &mut whole).await?;
        }
        Ok(whole)
    }

    /// The bytes go first, and then the same account as of a file.
    async fn show_bare(self, cx: &Context, view: &View, outcome: Outcome) -> Result<Vec<u8>> {
        let meta = outcome.meta.clone();
        let content_type = match &outcome.payload {
            Payload::File(download) => download.content_type.clone(),
            _ => None,
        };
        let mut parts = Parts::new(&self.0, Cut::Anywhere);
        write_bare(cx, view, self.paced(outcome), &mut parts).await?;
        let path = &cx.options().output_file;
        let account = json!({"path": path, "bytes": parts.bytes, "content_type": content_type});
        let account = Outcome { meta, ..Payload::Json(account.into()).into() };
        self.show(cx, view, account).await
    }
}

impl Answering {
    /// `outcome`, with its records or bytes coming no faster than the caller takes them.
    fn paced(&self, mut outcome: Outcome) -> Outcome {
        outcome.payload = match outcome.payload {
            Payload::Stream(records) => Payload::Stream(self.pace(records)),
            Payload::File(mut download) => {
                download.content.chunks = self.pace(download.content.chunks);
                Payload::File(download)
            }
            whole => whole,
        };
        outcome
    }

    fn pace<T: Send + 'static>(&self, items: BoxStream<'static, T>) -> BoxStream<'static, T> {
        let outlet = Arc::clone(&self.0);
        let when_wanted = move |item| {
            let outlet = Arc::clone(&outlet);
            async move {
                outlet.wait_for_room().await;
                item
            }
        };
        items.then(when_wanted).boxed()
    }
}

/// Where one part may end and the next begin.
#[derive(PartialEq)]
enum Cut {
    AfterLines,
    Anywhere,
}

struct Parts<'a> {
    outlet: &'a Outlet,
    cut: Cut,
    unsent: Vec<u8>,
    bytes: usize,
}

impl<'a> Parts<'a> {
    fn new(outlet: &'a Outlet, cut: Cut) -> Self {
        Self { outlet, cut, unsent: Vec::new(), bytes: 0 }
    }
}

impl Write for Parts<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unsent.extend_from_slice(bytes);
        self.bytes += bytes.len();
        let may_cut = self.cut == Cut::Anywhere || bytes.ends_with(b"\n");
        if may_cut && self.unsent.len() >= PART_BYTES {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.unsent.is_empty() {
            self.outlet.send_part(std::mem::take(&mut self.unsent));
        }
        Ok(())
    }
}
