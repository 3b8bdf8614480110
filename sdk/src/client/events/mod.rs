//! Splits a response into records: server-sent events, or JSON values.

mod sse;
mod values;

use std::future::ready;

use agent_cli_codegen::media::Media;
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};

use self::sse::Events;
use self::values::Values;
use super::label::{Format, Label, is_enough_to_tell, stray_page};
use super::{Client, Plan};
use crate::base::json::Mapper;
use crate::base::{Error, Json, Limits, Result};
use crate::transport::{Content, Response};

pub(crate) type Records = BoxStream<'static, Result<Record>>;

/// One item of a stream.
pub(crate) struct Record {
    pub(crate) data: Json,
    /// The name of a server-sent event.
    pub(crate) event: Option<String>,
    /// The last ID that the event stream has given.
    pub(crate) event_id: Option<String>,
    /// Such an event is a signal or a sign of life, so it is no failure if it lacks the payload.
    pub(crate) is_empty_event: bool,
}

impl From<Json> for Record {
    fn from(data: Json) -> Self {
        Self { data, event: None, event_id: None, is_empty_event: false }
    }
}

/// Finds the records in bytes that arrive in pieces of any size.
trait Splitter: Send + 'static {
    /// Adds the records that `chunk` completes to `records`.
    fn push(&mut self, chunk: &[u8], records: &mut Vec<Record>) -> Result<Flow>;

    /// Deals with what is left when the response ends.
    fn finish(&mut self, records: &mut Vec<Record>) -> Result<()>;

    /// The size of the unfinished record.
    fn held_bytes(&self) -> usize;
}

#[derive(PartialEq)]
enum Flow {
    Continues,
    Ended,
}

impl Client {
    /// Sends the request, and gives the payload of each record as it arrives.
    pub(crate) async fn records(&self, plan: &Plan) -> Result<Records> {
        let accept = "text/event-stream, application/x-ndjson, application/json";
        let response = self.open_stream(plan, accept).await?;
        let records = of(self.clone(), response);
        let pointer = plan.route.data.clone();
        Ok(records.try_filter_map(move |record| ready(payload(record, &pointer))).boxed())
    }

    /// JSON of a known size is an ordinary answer. An error in it is found here, while the request
    /// can still be repeated.
    pub(super) async fn vet_stream(&self, response: Response) -> Result<Response> {
        let (head, mut content) = response.into_parts();
        if content.len.is_some() && Label::of(&head.headers).kind() == Media::Json {
            self.classify_start(&mut content, &head).await?;
        }
        Ok(Response::from_parts(head, content))
    }
}

/// `records` without the empty events that `mapper` would refuse.
pub(crate) fn fit_for(mapper: Option<Mapper>, records: Records) -> Records {
    let fits = move |it: &Record| !it.is_empty_event || it.data.clone().mapped(mapper).is_ok();
    records.try_filter(move |record| ready(fits(record))).boxed()
}

/// The records of `response`, each of them whole.
pub(super) fn of(client: Client, response: Response) -> Records {
    stream::once(read(client, response)).try_flatten().boxed()
}

async fn read(client: Client, response: Response) -> Result<Records> {
    let (head, mut content) = response.into_parts();
    let label = Label::of(&head.headers);
    let limits = client.limits().clone();
    // What is not labelled as a stream may be an ordinary answer that reports an error.
    let classify =
        if label.kind() == Media::Json { Client::classify } else { Client::classify_by_route };
    let records = match label.format(&content.peek(is_enough_to_tell).await?) {
        Format::Events => split(content, Events::default(), limits),
        Format::Page => return Err(stray_page("a stream")),
        _ => split(content, Values::new(label), limits),
    };
    if !client.may_classify(&head) {
        return Ok(records);
    }
    let checked = move |record: Record| classify(&client, &record.data, &head).map(|()| record);
    Ok(records.and_then(move |record| ready(checked(record))).boxed())
}

fn payload(record: Record, pointer: &str) -> Result<Option<Record>> {
    match record.data.at(pointer) {
        Some(data) => Ok(Some(Record { data, ..record })),
        None if record.is_empty_event => Ok(None),
        None => Err(Error::decode(format!("A record has nothing at `{pointer}`"))),
    }
}

fn split(content: Content, splitter: impl Splitter, limits: Limits) -> Records {
    let batches = stream::unfold(Some((content, splitter, limits)), |state| async move {
        let (mut content, mut splitter, limits) = state?;
        let mut records = Vec::new();
        let mut flow = match content.chunks.next().await {
            Some(chunk) => chunk.and_then(|chunk| splitter.push(&chunk, &mut records)),
            None => splitter.finish(&mut records).map(|()| Flow::Ended),
        };
        if flow.is_ok() && splitter.held_bytes() > limits.response_bytes {
            flow = Err(limits.too_large("A record"));
        }
        let state = matches!(flow, Ok(Flow::Continues)).then_some((content, splitter, limits));
        let batch = records.into_iter().map(Ok).chain(flow.err().map(Err));
        Some((stream::iter(batch), state))
    });
    batches.flatten().boxed()
}
