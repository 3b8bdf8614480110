//! Reads a page's items, and what the server says about the rest. [`super::end`] weighs that.

use agent_cli_codegen::text::shorten;
use http::{HeaderMap, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{link, place};
use crate::base::secrets::Secrets;
use crate::base::{Error, Json, Result};
use crate::client::{Plan, Received};
use crate::manifest::{Paging, PagingStyle};
use crate::transport::resolve;

/// Which page to ask for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) enum Position {
    #[default]
    #[serde(rename = "s")]
    Start,
    /// The value of the paging parameter.
    #[serde(rename = "a")]
    At(Json),
    #[serde(rename = "u")]
    Url(String),
}

impl Position {
    fn number(number: u64) -> Self {
        Self::At(Value::from(number).into())
    }

    /// Its value, if that is a number, written as one or as text.
    pub(super) fn as_number(&self) -> Option<i64> {
        self.as_str().trim_matches('"').parse().ok()
    }

    /// Text that differs from that of any other position in the same list.
    pub(super) fn as_str(&self) -> &str {
        match self {
            Self::Start => "",
            Self::At(value) => value.as_str(),
            Self::Url(url) => url,
        }
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

/// What one page says.
pub(super) struct Reading {
    /// An array.
    pub(super) items: Json,
    /// Where a further page would be.
    pub(super) next: Option<Position>,
    /// Whether items remain, by `has_more` or by the count of pages.
    pub(super) has_more: Option<bool>,
    pub(super) total: Option<u64>,
    pub(super) page_count: Option<u64>,
    /// Whether the body is an array, although a key of it should name the next page.
    pub(super) lacks_place_for_next: bool,
}

impl Reading {
    /// Reads `page`, which `plan` fetched from `position`.
    pub(super) fn of(
        paging: &Paging,
        plan: &Plan,
        position: &Position,
        page: &Received,
        items: Json,
    ) -> Result<Self> {
        let body = &page.body;
        let stated = |pointer: &Option<String>| number(&body.get(pointer.as_ref()?)?);
        let mut has_more = paging.has_more.as_ref().and_then(|pointer| body.get(pointer));
        let page_count = stated(&paging.page_count);
        let next = match &paging.style {
            PagingStyle::Cursor { param, next } => {
                body.at(next).and_then(|cursor| marker(&cursor, plan, param))
            }
            PagingStyle::HeaderCursor { param, header } => {
                let cursor = page.headers.get(header).map(|value| value.to_str()).transpose();
                let cursor =
                    cursor.map_err(|_| Error::decode(format!("`{header}` is not text")))?;
                // Some servers write a missing cursor as the word.
                let cursor = cursor.filter(|cursor| *cursor != "null");
                cursor.and_then(|cursor| marker(&Value::from(cursor).into(), plan, param))
            }
            PagingStyle::Link => url(page, link::next(&page.headers))?,
            PagingStyle::NextUrl { next } => url(page, reference(body, next)?)?,
            PagingStyle::Page { param, first } => {
                let current = sent(plan, param).unwrap_or(*first);
                let pages_so_far = current.saturating_sub(*first).saturating_add(1);
                let page_count = page_count.filter(|count| *count >= pages_so_far);
                has_more = has_more.or(page_count.map(|count| count > pages_so_far));
                Some(Position::number(current.saturating_add(1)))
            }
            PagingStyle::Offset { param, first } => {
                let count = items.count().unwrap_or(0) as u64;
                Some(Position::number(
                    sent(plan, param).unwrap_or(0).max(*first).saturating_add(count),
                ))
            }
            PagingStyle::After { param, .. } if items.count() == Some(0) => Some(position.clone()),
            PagingStyle::After { param, id } => {
                last_id(&items, id).and_then(|id| marker(&id, plan, param))
            }
            _ => return Err(Error::unsupported("paging style")),
        };
        let lacks_place_for_next =
            body.is_array() && next_pointer(paging).is_some_and(|it| !starts_with_index(it));
        Ok(Self {
            items,
            next,
            has_more,
            total: stated(&paging.total),
            page_count,
            lacks_place_for_next,
        })
    }
}

/// The page's items as an array, `None` if it has something else there, or an error if it failed.
pub(super) fn items(
    paging: &Paging,
    pointer: &str,
    page: &Received,
    secrets: &Secrets,
) -> Result<Option<Json>> {
    let found = page.body.at(pointer);
    if let Some(items) = found.clone().filter(|items| items.count().is_some_and(|count| count > 0))
    {
        return Ok(Some(items));
    }
    let no_list = || no_list(pointer);
    if page.is_blank && page.status != StatusCode::NO_CONTENT {
        return Err(no_list().noting("Its body is empty"));
    }
    if page.status == StatusCode::ACCEPTED {
        return Err(no_list().noting("The server has only accepted the request").code(202));
    }
    if reports_failure(&page.body) {
        let said = secrets.redact(page.body.as_str());
        return Err(no_list().noting(format!("The server says: {}", shorten(&said, 300))));
    }
    let is_empty = match found {
        Some(items) => items.is_array() || items.is_null(),
        None => omits_empty_list(paging, &page.body),
    };
    Ok(is_empty.then(|| Json::array([])))
}

/// The count of all items, as Gitea, GitLab and servers like them state it.
pub(super) fn total_in(headers: &HeaderMap) -> Option<u64> {
    let mut values = ["x-total-count", "x-total"].into_iter().filter_map(|name| headers.get(name));
    values.find_map(|value| value.to_str().ok()?.parse().ok())
}

pub(super) fn no_list(pointer: &str) -> Error {
    if pointer.is_empty() {
        return Error::decode("The response is not a list");
    }
    Error::decode(format!("The response has no list at `{pointer}`"))
}

fn reports_failure(body: &Json) -> bool {
    if body.is_array() {
        return false;
    }
    let holds_error =
        |pointer| body.at(pointer).is_some_and(|it| !is_blank(&it) && it.as_str() != "0");
    let is_false = |pointer| body.get(pointer) == Some(false);
    ["/error", "/errors"].into_iter().any(holds_error)
        || ["/ok", "/success"].into_iter().any(is_false)
}

/// Protobuf's JSON leaves an empty list out. Such a page is empty or speaks of paging. It has no
/// message, and no other list, which would point to a mistake in the route.
fn omits_empty_list(paging: &Paging, body: &Json) -> bool {
    if matches!(body.as_str(), "null" | "{}") {
        return true;
    }
    let mut pointers =
        next_pointer(paging).into_iter().chain(&paging.has_more).chain(&paging.total);
    pointers.any(|pointer| body.at(pointer).is_some())
        && body.at("/message").is_none()
        && !body.as_str().contains("\":[")
}

/// Where in the body the server names the next page.
pub(super) fn next_pointer(paging: &Paging) -> Option<&String> {
    match &paging.style {
        PagingStyle::Cursor { next, .. } | PagingStyle::NextUrl { next } => Some(next),
        _ => None,
    }
}

fn starts_with_index(pointer: &str) -> bool {
    pointer.split('/').nth(1).is_some_and(|step| step.parse::<usize>().is_ok())
}

/// The number that `plan` sends as `param`.
pub(super) fn sent(plan: &Plan, param: &str) -> Option<u64> {
    number(&place::get(plan, param)?)
}

fn number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

fn is_blank(json: &Json) -> bool {
    matches!(json.as_str(), "null" | "false" | "\"\"" | "{}" | "[]")
}

fn last_id(items: &Json, pointer: &str) -> Option<Json> {
    items.last_item()?.at(pointer)
}

/// A cursor or an ID, in the form in which `param` takes it back whole.
fn marker(found: &Json, plan: &Plan, param: &str) -> Option<Position> {
    if is_blank(found) {
        return None;
    }
    // A query would take an object or a list apart.
    if !place::is_in_body(plan, param) && found.as_str().starts_with(['{', '[']) {
        return Some(Position::At(Value::from(found.as_str()).into()));
    }
    Some(Position::At(found.clone()))
}

fn reference(body: &Json, pointer: &str) -> Result<Option<String>> {
    let Some(found) = body.at(pointer).filter(|found| !is_blank(found)) else { return Ok(None) };
    let not_text = |_| Error::decode(format!("The next page's URL at `{pointer}` is not text"));
    found.decode().map(Some).map_err(not_text)
}

fn url(page: &Received, reference: Option<String>) -> Result<Option<Position>> {
    let (Some(base), Some(reference)) = (&page.url, reference) else { return Ok(None) };
    let url = resolve(base, &reference)
        .map_err(|it| Error::decode(format!("The next page's URL is invalid: {it}")))?;
    Ok(Some(Position::Url(url.into())))
}
