//! Makes any result one JSON value, for a caller who gets just one answer.

use futures_util::TryStreamExt;
use tokio::time::{Instant, timeout_at};

use crate::base::json::List;
use crate::base::{Error, Json, Result};
use crate::call::Context;
use crate::call::reply::{Payload, Streamed, Streaming};
use crate::manifest::Effect;

pub(crate) struct Gathered {
    pub(crate) data: Json,
    /// For a stream, whether it ended by itself.
    #[cfg_attr(not(feature = "mcp"), expect(dead_code, reason = "only MCP stops a stream"))]
    pub(crate) is_complete: Option<bool>,
}

/// With `most_records`, a stream that only reads is stopped there, or at the request timeout.
/// Stopping one that writes would leave its work half done.
pub(crate) async fn gather(
    cx: &Context,
    payload: Payload,
    most_records: Option<usize>,
) -> Result<Gathered> {
    let data = match payload {
        Payload::Json(data) => data,
        Payload::Text(text) => Json::new(&text)?,
        Payload::Stream(stream) => {
            return records(cx, stream, most_records.filter(|_| cx.effect() == Effect::Read)).await;
        }
        Payload::File(_) | Payload::Pages(_) | Payload::Raw(_) | Payload::Exit(_) => {
            return Err(Error::contract(format!("`{}` does not give data", cx.command().name)));
        }
    };
    Ok(Gathered { data, is_complete: None })
}

async fn records(cx: &Context, mut stream: Streaming, most: Option<usize>) -> Result<Gathered> {
    let deadline = Instant::now() + cx.request_timeout();
    let mut list = List::default();
    let mut is_complete = false;
    for _ in 0..most.unwrap_or(usize::MAX) {
        let next = if most.is_some() {
            let Ok(next) = timeout_at(deadline, stream.try_next()).await else { break };
            next?
        } else {
            stream.try_next().await?
        };
        let Some(Streamed::Record(record)) = next else {
            is_complete = true;
            break;
        };
        if list.bytes() > cx.limits().response_bytes {
            return Err(cx.limits().too_large("The stream"));
        }
        list.push(&record.data);
    }
    Ok(Gathered { data: list.finish(), is_complete: Some(is_complete) })
}
