//! Splits a response into records: server-sent events, or lines of JSON.

use std::future::ready;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use agent_cli_codegen::media::Media;
use bytes::{Bytes, BytesMut};
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use sse_stream::SseByteStream;

use super::label::Label;
use super::{Client, Plan};
use crate::base::error::message_in;
use crate::base::{Error, Json, Result};
use crate::transport::Response;

type Chunks = BoxStream<'static, Result<Bytes>>;

/// One item of a stream.
pub(crate) struct Record {
    pub(crate) data: Json,
    /// The name of a server-sent event.
    pub(crate) event: Option<String>,
}

impl From<Json> for Record {
    fn from(data: Json) -> Self {
        Self { data, event: None }
    }
}

impl Client {
    /// Sends the request, and gives the payload of each record as it arrives.
    pub(crate) async fn records(&self, plan: &Plan) -> Result<BoxStream<'static, Result<Record>>> {
        let accept = "text/event-stream, application/x-ndjson, application/json";
        let response = self.open_stream(plan, accept).await?;
        Ok(read(self.clone(), response, plan.route.data.clone()))
    }
}

/// `pointer` leads to the payload within each record.
fn read(client: Client, response: Response, pointer: String) -> BoxStream<'static, Result<Record>> {
    let limits = client.limits().clone();
    let media = Label::of(response.headers()).kind();
    let is_events = media == Media::EventStream;
    // What is not labelled as a stream may be an ordinary answer that reports an error.
    let is_ordinary = media == Media::Json;
    // Counts the bytes since the last record, which are all held in memory.
    let pending = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&pending);
    let chunks = response.into_body().chunks.and_then(move |chunk| {
        let fits = counter.fetch_add(chunk.len(), Relaxed) <= limits.response_bytes;
        ready(if fits { Ok(chunk) } else { Err(limits.too_large("A record")) })
    });
    let records = if is_events { events(chunks.boxed()) } else { lines(chunks.boxed()) };
    let payload = move |record: Record| {
        pending.store(0, Relaxed);
        if is_ordinary {
            client.classify(&record.data)?;
        }
        let data = record.data.at(&pointer);
        let data =
            data.ok_or_else(|| Error::decode(format!("A record has nothing at `{pointer}`")))?;
        Ok(Record { data, ..record })
    };
    records.and_then(move |record| ready(payload(record))).boxed()
}

fn events(chunks: Chunks) -> BoxStream<'static, Result<Record>> {
    let events = SseByteStream::new(chunks).map_err(|error| match error {
        sse_stream::Error::Body(cause) => cause.downcast().map_or_else(Error::decode, |ours| *ours),
        other => Error::decode(format!("The event stream is invalid: {other}")),
    });
    // An event without data only keeps the connection alive.
    let named_data = events.try_filter_map(|sse| {
        ready(Ok(sse.data.filter(|data| !data.is_empty()).map(|data| (sse.event, data))))
    });
    let until_done = named_data.try_take_while(|(_, data)| ready(Ok(data != "[DONE]")));
    until_done.and_then(|(event, data)| ready(event_record(event, &data))).boxed()
}

fn event_record(event: Option<String>, text: &str) -> Result<Record> {
    // An event's data need not be JSON.
    let data = Json::parse(text).or_else(|_| Json::new(text))?;
    if event.as_deref() != Some("error") {
        return Ok(Record { data, event });
    }
    let message = message_in(&data.decode().unwrap_or_default())
        .unwrap_or_else(|| "The stream reported an error".to_owned());
    Err(Error::api("server_error", message))
}

fn lines(chunks: Chunks) -> BoxStream<'static, Result<Record>> {
    let mut unfinished = BytesMut::new();
    let terminated = chunks.chain(stream::iter([Ok(Bytes::from_static(b"\n"))]));
    let batches = terminated.map_ok(move |chunk| {
        let end = memchr::memrchr(b'\n', &chunk).map(|at| unfinished.len() + at + 1);
        unfinished.extend_from_slice(&chunk);
        let whole = unfinished.split_to(end.unwrap_or(0)).freeze();
        let lines = whole.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        stream::iter(lines.map(|line| Json::parse(line).map(Record::from)).collect::<Vec<_>>())
    });
    batches.try_flatten().boxed()
}
