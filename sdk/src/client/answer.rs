//! Tells one answer from a stream of records, where the route has promised the first.

use std::time::Duration;

use agent_cli_codegen::media::Media;
use http::StatusCode;
use http::response::Parts;
use serde::de::IgnoredAny;
use tokio::time::timeout;

use super::events::{self, Records};
use super::label::{Format, Label, is_enough_to_tell, opens_as_json, without_bom};
use super::wire::Deadline;
use super::{Client, Plan, Received};
use crate::base::{Limits, Result};
use crate::transport::{Content, Response};

/// A longer first line is taken for the whole answer, so that a large one is not copied twice.
const LONGEST_FIRST_RECORD: usize = 256 << 10;

pub(crate) enum Answer {
    Whole(Box<Received>),
    Records(Records),
}

impl Client {
    /// Sends the request. A line of JSON after which the response stays open for `patience` is the
    /// first record of a stream.
    pub(crate) async fn ask(&self, plan: &Plan, patience: Duration) -> Result<Answer> {
        let deadline = Deadline::default();
        let mut request = self.permitted_request(plan)?;
        request.extensions_mut().insert(deadline.clone());
        let (request, deadline) = (&request, &deadline);
        let read = |response: Response| async move {
            let (head, mut content) = response.into_parts();
            let is_stream = is_stream(&head, &mut content, patience, self.limits()).await;
            let is_stream = is_stream.map_err(|error| error.maybe_applied(true))?;
            let response = Response::from_parts(head, content);
            if !is_stream {
                return Ok(Answer::Whole(Box::new(self.read(request, response).await?)));
            }
            deadline.lift();
            Ok(Answer::Records(events::of(self.clone(), response)))
        };
        self.exchange(plan, request, read).await
    }
}

/// `content` stays whole.
async fn is_stream(
    head: &Parts,
    content: &mut Content,
    patience: Duration,
    limits: &Limits,
) -> Result<bool> {
    let label = Label::of(&head.headers);
    match label.kind() {
        Media::EventStream | Media::JsonLines => {
            let start = content.peek(is_enough_to_tell).await?;
            let is_events = label.format(&start) == Format::Events && !start.is_empty();
            Ok(is_events || (label.kind() == Media::JsonLines && opens_as_json(&start)))
        }
        Media::Json | Media::Unstated => {
            // That is refused without waiting for any of it.
            if content.len.is_some_and(|announced| announced > limits.response_bytes as u64) {
                return Ok(false);
            }
            // A response of a known size, or one that reports a write, is bound to end.
            let may_stay_open = content.len.is_none() && head.status == StatusCode::OK;
            let mut start = Vec::new();
            let found = has_lines(content, &mut start, may_stay_open.then_some(patience)).await;
            content.put_back(start.into());
            found
        }
        _ => Ok(false),
    }
}

/// Whether the first line is a JSON value that is not the last. What is read goes to `start`.
async fn has_lines(
    content: &mut Content,
    start: &mut Vec<u8>,
    patience: Option<Duration>,
) -> Result<bool> {
    let mut searched = 0;
    let line_end = loop {
        if let Some(found) = memchr::memchr(b'\n', &start[searched..]) {
            break searched + found;
        }
        searched = start.len();
        if searched > LONGEST_FIRST_RECORD || !content.read_more(start).await? {
            return Ok(false);
        }
    };
    let line = without_bom(&start[..line_end]).trim_ascii();
    let is_object = line.starts_with(b"{") && line.ends_with(b"}");
    let is_list = line.starts_with(b"[") && line.ends_with(b"]");
    if !is_object && !is_list {
        return Ok(false);
    }
    let is_value = |start: &[u8]| {
        serde_json::from_slice::<IgnoredAny>(without_bom(&start[..line_end])).is_ok()
    };
    searched = line_end;
    while start[searched..].trim_ascii().is_empty() && start.len() <= LONGEST_FIRST_RECORD {
        searched = start.len();
        // One object prints the same as a record and as the data. A list would not.
        let has_more = match patience.filter(|_| is_object) {
            Some(patience) => timeout(patience, content.read_more(start)).await,
            None => Ok(content.read_more(start).await),
        };
        let Ok(has_more) = has_more else { return Ok(is_value(start)) };
        if !has_more? {
            return Ok(false);
        }
    }
    Ok(opens_as_json(&start[searched..]) && is_value(start))
}
