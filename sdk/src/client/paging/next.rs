//! Reads a page's items, and what it says about the next page.

use serde_json::Value;

use super::link;
use super::token::Position;
use crate::base::{Error, Json, Result};
use crate::client::{Plan, Received};
use crate::manifest::{Paging, PagingStyle};
use crate::transport::resolve;

pub(super) fn items(paging: &Paging, received: &Received, pointer: &str) -> Result<Json> {
    match received.body.at(pointer) {
        Some(items) if items.is_array() => Ok(items),
        Some(items) if items.is_null() => Ok(Json::array([])),
        None if is_empty_page(paging, &received.body) => Ok(Json::array([])),
        _ => Err(Error::decode(format!("The response has no list at `{pointer}`"))),
    }
}

/// Protobuf's JSON leaves an empty list out. Such a page is empty or speaks of paging, and has no
/// other list, which would point to a mistake in the route.
fn is_empty_page(paging: &Paging, body: &Json) -> bool {
    let next = match &paging.style {
        PagingStyle::Cursor { next, .. } | PagingStyle::NextUrl { next } => Some(next),
        _ => None,
    };
    let mut pointers = next.into_iter().chain(&paging.has_more).chain(&paging.total);
    matches!(body.as_str(), "null" | "{}")
        || (pointers.any(|pointer| body.at(pointer).is_some()) && !body.as_str().contains("\":["))
}

/// `None` only when the server shows that nothing remains. A short page does not, as servers cap
/// page sizes. `seen` counts the items up to the end of this page.
pub(super) fn position(
    paging: &Paging,
    plan: &Plan,
    received: &Received,
    items: &Json,
    seen: usize,
) -> Result<Option<Position>> {
    let body = &received.body;
    let has_more = paging.has_more.as_ref().and_then(|pointer| body.get::<bool>(pointer));
    if has_more == Some(false) {
        return Ok(None);
    }
    let count = items.count().unwrap_or(0) as u64;
    let total = paging.total.as_ref().and_then(|pointer| body.get::<u64>(pointer));
    let is_exhausted =
        |seen| has_more.is_none() && (count == 0 || total.is_some_and(|total| seen >= total));
    let sent =
        |param| plan.field(param).and_then(|it| it.as_u64().or_else(|| it.as_str()?.parse().ok()));

    let next = match &paging.style {
        PagingStyle::Cursor { next, .. } => marker(body, next).map(Position::At),
        PagingStyle::Link => url(received, link::next(&received.headers))?,
        PagingStyle::NextUrl { next } => {
            url(received, body.get::<String>(next).filter(|it| !it.is_empty()))?
        }
        PagingStyle::Page { param, first } => {
            let page = sent(param).unwrap_or(*first).saturating_add(1);
            (!is_exhausted(seen as u64)).then(|| Position::At(page.into()))
        }
        PagingStyle::Offset { param } => {
            let offset = sent(param).unwrap_or(0).saturating_add(count);
            (!is_exhausted(offset)).then(|| Position::At(offset.into()))
        }
        PagingStyle::After { .. } if is_exhausted(seen as u64) => None,
        PagingStyle::After { id, .. } => {
            let last = items.items().pop().and_then(|last| marker(&last, id));
            Some(Position::At(
                last.ok_or_else(|| Error::decode(format!("The last item has no ID at `{id}`")))?,
            ))
        }
        _ => {
            return Err(Error::unsupported("paging style"));
        }
    };
    if next.is_none() && has_more == Some(true) {
        return Err(Error::decode("The server says that more items remain, but not where"));
    }
    Ok(next)
}

/// A cursor or an ID. A number too long for 64 bits keeps its digits as a string.
fn marker(json: &Json, pointer: &str) -> Option<Value> {
    let found = json.at(pointer)?;
    match found.decode().ok()? {
        Value::Null | Value::Bool(false) => None,
        Value::String(text) if text.is_empty() => None,
        Value::Number(number) if number.is_f64() => Some(found.as_str().into()),
        value => Some(value),
    }
}

fn url(received: &Received, reference: Option<String>) -> Result<Option<Position>> {
    let (Some(base), Some(reference)) = (&received.url, reference) else { return Ok(None) };
    let url = resolve(base, &reference)
        .map_err(|it| Error::decode(format!("The next page's URL is invalid: {it}")))?;
    Ok(Some(Position::Url(url.into())))
}
