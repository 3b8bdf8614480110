//! The one sink for results: to `--output-file` if there is one, and then to the front end.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::json;

use super::writer::{Medium, Stop, Writer};
use super::{Format, View};
use crate::base::files::{Access, Replacement, names_stdout};
use crate::base::{Error, Result, blocking};
use crate::call::reply::Payload;
use crate::call::{Context, Outcome};
use crate::engine::Sink;

/// How a front end shows a result.
pub(crate) trait ViewSink {
    type Delivered;

    async fn show(self, cx: &Context, view: &View, outcome: Outcome) -> Result<Self::Delivered>;

    /// For `--output-file -`: only what a file would hold.
    async fn show_bare(self, _: &Context, _: &View, _: Outcome) -> Result<Self::Delivered>
    where
        Self: Sized,
    {
        Err(no_stdout())
    }
}

pub(crate) struct Presenting<S> {
    view: View,
    front: S,
    output: Output,
}

enum Output {
    Front,
    Stdout,
    File(OutputFile),
}

impl<S> Presenting<S> {
    pub(crate) fn new(view: View, front: S) -> Self {
        Self { view, front, output: Output::Front }
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn front_mut(&mut self) -> &mut S {
        &mut self.front
    }
}

impl<S: ViewSink> Sink for Presenting<S> {
    type Delivered = S::Delivered;

    fn open(&mut self, cx: &Context) -> Result<()> {
        let Some(path) = cx.options().output_file.as_deref().filter(|_| !cx.is_dry_run()) else {
            return Ok(());
        };
        cx.allow_local_files()?;
        self.output = if path != "-" && !blocking(|| names_stdout(&cx.path(path))) {
            Output::File(OutputFile::open(cx, path)?)
        } else if cx.caller().is_tool() {
            return Err(no_stdout());
        } else {
            Output::Stdout
        };
        Ok(())
    }

    async fn deliver(self, cx: &Context, outcome: Outcome) -> Result<S::Delivered> {
        let Self { view, front, output } = self;
        match output {
            Output::Front => front.show(cx, &view, outcome).await,
            Output::Stdout => front.show_bare(cx, &view, outcome).await,
            Output::File(file) => {
                // A download has no data to shape, so the flags are for the account of the file.
                let is_download = matches!(outcome.payload, Payload::File(_));
                let account = file.save(cx, &view, outcome).await?;
                let view = if is_download { view } else { view.into_plain(cx) };
                front.show(cx, &view, account).await
            }
        }
    }
}

fn no_stdout() -> Error {
    Error::bad_argument("--output-file", "must name a file, since a tool call has no stdout")
}

struct OutputFile {
    cx: Context,
    path: String,
    /// Gone once the file is whole.
    writer: Option<BufWriter<Replacement>>,
    bytes: usize,
    /// Whether it holds records, which are worth keeping even if there were to be more.
    has_records: bool,
}

impl OutputFile {
    fn open(cx: &Context, path: &str) -> Result<Self> {
        // A client lets a model choose the path, and cannot tell that this call would destroy a file.
        if cx.caller().is_tool() && !cx.options().yes && blocking(|| cx.path(path).exists()) {
            let error =
                Error::confirmation("high_risk_write", format!("{path} exists; nothing was done"));
            return Err(error.hint("Choose another path, or ask the user and then pass --yes"));
        }
        let file =
            blocking(|| Replacement::begin(&cx.path(path), Access::Usual)).map_err(|cause| {
                Error::bad_argument("--output-file", format!("{path} cannot be written: {cause}"))
            })?;
        let writer = Some(BufWriter::with_capacity(64 << 10, file));
        Ok(Self { cx: cx.clone(), path: path.to_owned(), writer, bytes: 0, has_records: false })
    }

    /// Writes the result, and gives an account of the file in its place.
    async fn save(mut self, cx: &Context, view: &View, outcome: Outcome) -> Result<Outcome> {
        let Outcome { payload, meta, mut pagination } = outcome;
        let content_type = content_type(&payload, view);
        self.has_records = matches!(payload, Payload::Stream(_));
        let writer = Writer {
            cx,
            view,
            medium: Medium::File,
            out: &mut self,
            meta: &meta,
            pagination: &mut pagination,
        };
        match writer.write(payload).await.and_then(|()| Ok(self.commit()?)) {
            Ok(()) => {}
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Output(cause)) => return Err(Error::io("write", &self.path, cause)),
        }
        let account = json!({"path": self.path, "bytes": self.bytes, "content_type": content_type});
        Ok(Outcome { payload: Payload::Json(account.into()), meta, pagination })
    }

    fn commit(&mut self) -> io::Result<()> {
        self.writer.take().map_or(Ok(()), |writer| blocking(|| writer.into_inner()?.commit()))
    }
}

fn content_type(payload: &Payload, view: &View) -> Option<String> {
    let content_type = match (payload, view.format) {
        (Payload::File(download), _) => return download.content_type.clone(),
        (Payload::Text(_), _) => "text/plain",
        (_, Format::Csv) => "text/csv",
        (_, Format::Json) if !view.is_bare_json() => "text/plain",
        (Payload::Stream(_), _) | (_, Format::Ndjson) => "application/x-ndjson",
        _ => "application/json",
    };
    Some(content_type.to_owned())
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let writer = self.writer.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        let fits_buffer = bytes.len() < writer.capacity() - writer.buffer().len();
        let written =
            if fits_buffer { writer.write(bytes) } else { blocking(|| writer.write(bytes)) }?;
        self.bytes += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.as_mut().map_or(Ok(()), |writer| blocking(|| writer.flush()))
    }
}

/// A stream that fails or is stopped cannot be read again, so its records so far are kept.
impl Drop for OutputFile {
    fn drop(&mut self) {
        let Some(writer) = self.writer.take().filter(|_| self.has_records && self.bytes > 0) else {
            return;
        };
        let kept = blocking(|| writer.into_inner()?.keep_beside(&self.cx.path(&self.path)));
        if let Ok(Some(name)) = kept {
            let kept = Path::new(&self.path).with_file_name(name);
            self.cx.ledger().note(format!("The records so far are in {}", kept.display()));
        }
    }
}
