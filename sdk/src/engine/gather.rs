//! Makes any result one JSON value, for a caller who gets just one answer.

use futures_util::TryStreamExt;
use tokio::time::timeout;

use crate::base::error::Field;
use crate::base::json::List;
use crate::base::{Error, Json, Result};
use crate::call::reply::{Payload, Streamed, Streaming};
use crate::call::{Context, Outcome};
use crate::client::paging::Goal;
use crate::manifest::{Effect, Returns};

pub(crate) struct Gathered {
    pub(crate) data: Json,
    /// For a stream, whether it ended by itself.
    pub(crate) is_complete: Option<bool>,
}

/// A generated SDK reads one envelope from a command that is not declared a stream. So if it turns
/// out to be one, its records become a list.
pub(super) async fn as_declared(cx: &Context, outcome: Outcome) -> Result<Outcome> {
    let options = cx.options();
    let reads_lines = cx.command().returns == Returns::Stream || options.streams_lists;
    let is_for_sdk = options.is_from_sdk && options.output_file.is_none() && !reads_lines;
    if !is_for_sdk || !matches!(outcome.payload, Payload::Stream(_)) {
        return Ok(outcome);
    }
    let most = if let Goal::Items(wanted) = options.list_goal { wanted } else { usize::MAX };
    let Gathered { data, is_complete } = gather(cx, outcome.payload, Some(most)).await?;
    Ok(Outcome { payload: Payload::Json(data), ..outcome }.meta("complete", is_complete))
}

/// With `most_records`, a stream that only reads is stopped there, or at the request timeout.
/// Stopping one that writes would leave its work half done, so that has as long as a task. An error
/// then has the records so far.
pub(crate) async fn gather(
    cx: &Context,
    payload: Payload,
    most_records: Option<usize>,
) -> Result<Gathered> {
    let data = match payload {
        Payload::Json(data) => data,
        Payload::Text(text) => Json::new(&text)?,
        Payload::Stream(stream) => return records(cx, stream, most_records).await,
        Payload::File(_) | Payload::Pages(_) | Payload::Raw(_) | Payload::Exit(_) => {
            return Err(Error::contract(format!("`{}` does not give data", cx.command().name)));
        }
    };
    Ok(Gathered { data, is_complete: None })
}

async fn records(cx: &Context, stream: Streaming, most: Option<usize>) -> Result<Gathered> {
    let mut list = List::default();
    let is_read = cx.effect() == Effect::Read;
    let limit = if is_read { cx.request_timeout() } else { cx.limits().task_wait };
    let filling = fill(cx, &mut list, stream, most.filter(|_| is_read).unwrap_or(usize::MAX));
    let filled = if most.is_some() { timeout(limit, filling).await } else { Ok(filling.await) };
    let ended = match filled {
        Ok(ended) => ended,
        Err(_) if is_read => Ok(false),
        Err(_) => {
            let message = format!("The stream has not ended within {} s", limit.as_secs_f64());
            Err(Error::network("timeout", message))
        }
    };
    let data = list.finish();
    match ended {
        Ok(is_complete) => Ok(Gathered { data, is_complete: Some(is_complete) }),
        Err(error) if most.is_none() || data.count() == Some(0) => Err(error),
        Err(error) => Err(error.with(Field::Partial(data.items()))),
    }
}

/// Adds up to `most` records to `list`, and tells whether the stream has ended.
async fn fill(cx: &Context, list: &mut List, mut stream: Streaming, most: usize) -> Result<bool> {
    for _ in 0..most {
        let Some(Streamed::Record(record)) = stream.try_next().await? else { return Ok(true) };
        if list.bytes() > cx.limits().response_bytes {
            return Err(cx.limits().too_large("The stream"));
        }
        list.push(&record.data);
    }
    Ok(false)
}
