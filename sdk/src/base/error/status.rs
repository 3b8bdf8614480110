//! Turns an HTTP failure into an [`Error`] that keeps the server's own words.

use std::ops::RangeInclusive;

use agent_cli_codegen::media::MediaType;
use agent_cli_codegen::text::shorten;
use http::header::CONTENT_TYPE;
use http::response::Parts;
use http::{HeaderMap, StatusCode};
use serde_json::Value;

use super::message::{by_field, message_in, message_in_problem, together};
use super::rate_limit::{self, RATE_LIMITED, retry_after, with_rate_limit};
use super::{Category, Clues, Error, Field};
use crate::base::Json;
use crate::manifest::{Manifest, StatusRule};

pub(crate) const MAX_MESSAGE_CHARS: usize = 500;
const REQUEST_ID_HEADERS: &[&str] =
    &["x-request-id", "request-id", "x-github-request-id", "x-amzn-requestid", "x-correlation-id"];
const REQUEST_ID_POINTERS: &[&str] =
    &["/request_id", "/requestId", "/RequestId", "/error/request_id", "/error/requestId"];

/// One status, such as `423`, or a range, such as `500..=599`.
#[derive(Clone, Debug)]
pub struct Statuses(pub(crate) RangeInclusive<u16>);

impl From<u16> for Statuses {
    fn from(status: u16) -> Self {
        Self(status..=status)
    }
}

impl From<RangeInclusive<u16>> for Statuses {
    fn from(range: RangeInclusive<u16>) -> Self {
        Self(range)
    }
}

/// `exact` is the body, or its text, and `challenge` is what `WWW-Authenticate` says went
/// wrong. Both are already redacted.
pub(crate) fn from_response(
    head: &Parts,
    exact: Json,
    challenge: Option<String>,
    api: &Manifest,
    details_limit: usize,
) -> Error {
    let status = head.status.as_u16();
    let body: Value = exact.decode().unwrap_or_default();
    let (category, subtype) = meaning(head, &api.status_rules);
    let is_markup = body.as_str().is_some_and(|text| text.trim_start().starts_with('<'));
    let message = if is_markup {
        None
    } else if is_problem(&head.headers) {
        message_in_problem(&body)
    } else if body.is_object() && matches!(status, 400 | 422) {
        message_in(&body).or_else(|| by_field(&body))
    } else {
        message_in(&body)
    };
    let message = together(message, challenge.map(Value::from).as_ref().and_then(message_in))
        .unwrap_or_else(|| describe(head.status));

    let clues = Clues {
        pointer: api.api_code.as_deref(),
        status: Some(head.status),
        is_problem: is_problem(&head.headers),
    };
    let mut error = Error::new(category, subtype.to_owned(), shorten(&message, MAX_MESSAGE_CHARS))
        .code(status)
        .with_api_code_in(&body, &clues)
        .transient(matches!(status, 408 | 429 | 502..=504))
        .maybe_applied(status >= 500 || status == 408);
    if error.is_transient() || status == 500 {
        error = error.retryable();
    }
    if let Some(seconds) = retry_after(&head.headers) {
        error = error.retry_after(seconds);
    }
    error = with_rate_limit(error, &head.headers);
    if let Some(id) = request_id(&head.headers, &body) {
        error = error.with(Field::RequestId(shorten(id, MAX_MESSAGE_CHARS).into_owned()));
    }
    if is_markup || body == "" || body == message.as_str() {
        return error;
    }
    error.with(details(exact, details_limit))
}

/// Whether the body is labelled as problem details (RFC 9457).
fn is_problem(headers: &HeaderMap) -> bool {
    let label = headers.get(CONTENT_TYPE).and_then(|it| it.to_str().ok()).unwrap_or_default();
    matches!(
        MediaType::new(label).essence(),
        "application/problem+json" | "application/problem+xml"
    )
}

fn meaning<'a>(head: &Parts, rules: &'a [StatusRule]) -> (Category, &'a str) {
    let status = head.status.as_u16();
    if status == 403 && rate_limit::is_reached(&head.headers) {
        return (Category::Api, RATE_LIMITED);
    }
    let matching = rules.iter().filter(|rule| rule.statuses().contains(&status));
    match matching.min_by_key(|rule| rule.statuses().len()) {
        Some(rule) => (rule.category, rule.subtype.as_str()),
        None => default_rule(status),
    }
}

fn default_rule(status: u16) -> (Category, &'static str) {
    match status {
        400 | 422 => (Category::Validation, "invalid_argument"),
        401 => (Category::Authentication, "no_credentials"),
        402 => (Category::Api, "payment_required"),
        403 => (Category::Authorization, "forbidden"),
        404 => (Category::Api, "not_found"),
        409 => (Category::Api, "conflict"),
        429 => (Category::Api, RATE_LIMITED),
        500.. => (Category::Api, "server_error"),
        _ => (Category::Api, "http_error"),
    }
}

fn describe(status: StatusCode) -> String {
    let reason = status.canonical_reason().unwrap_or_default();
    format!("The server answered {} {reason}", status.as_u16()).trim_end().to_owned()
}

fn request_id<'a>(headers: &'a HeaderMap, body: &'a Value) -> Option<&'a str> {
    let in_header = REQUEST_ID_HEADERS.iter().find_map(|name| headers.get(*name)?.to_str().ok());
    in_header.or_else(|| REQUEST_ID_POINTERS.iter().find_map(|at| body.pointer(at)?.as_str()))
}

/// `body`, or the start of its text if it would take more than `limit` bytes in the envelope.
pub(crate) fn details(body: Json, limit: usize) -> Field {
    if body.as_str().len() <= limit {
        return Field::Details(body);
    }
    let text = body.plain();
    let mut room = limit.saturating_sub("\"…\"".len());
    let fits = |c: &char| {
        let cost = Value::from(c.to_string()).to_string().len() - 2;
        room.checked_sub(cost).map(|left| room = left).is_some()
    };
    let start: String = text.chars().take_while(fits).chain(['…']).collect();
    Field::Details(Value::from(start).into())
}
