//! Keeps known secrets out of errors, previews, traces and logs.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use agent_cli_codegen::text::{one_line, plain};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde_json::Value;

use super::error::Field;
use super::json::Scalar;
use super::unescape::Unescaped;
use super::{Error, Json, lock};

pub(crate) const REDACTED: &str = "[REDACTED]";

/// A shorter secret is hidden only as a whole word, or a PIN would blot out unrelated numbers.
pub(crate) const DISTINCTIVE_LENGTH: usize = 8;

/// Text that quotes JSON which quotes a URL has been escaped this often.
const MOST_ESCAPINGS: usize = 3;

/// The secrets that one call has met.
#[derive(Default)]
pub(crate) struct Secrets(Mutex<Known>);

#[derive(Default)]
struct Known {
    secrets: HashSet<String>,
    /// Finds them all in one pass. It is built when a text is first redacted.
    finder: Option<Arc<AhoCorasick>>,
}

impl Secrets {
    pub(crate) fn conceal(&self, secret: &str) {
        let mut known = lock(&self.0);
        for spelling in spellings(secret) {
            if !spelling.is_empty() && known.secrets.insert(spelling) {
                known.finder = None;
            }
        }
    }

    /// Undoes [`Secrets::conceal`], for text that has turned out to be no secret.
    pub(crate) fn disclose(&self, text: &str) {
        let mut known = lock(&self.0);
        for spelling in spellings(text) {
            known.secrets.remove(&spelling);
        }
        known.finder = None;
    }

    /// Conceals every string and number in `value`.
    pub(crate) fn conceal_value(&self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.conceal_value(item)),
            Value::Object(fields) => fields.values().for_each(|field| self.conceal_value(field)),
            Value::String(_) | Value::Number(_) => self.conceal(&plain(value)),
            Value::Null | Value::Bool(_) => {}
        }
    }

    pub(crate) fn redact(&self, text: &str) -> String {
        self.hide(text, 1).unwrap_or_else(|| text.to_owned())
    }

    /// Also hides numbers that are secrets, as a server may echo a PIN as one.
    pub(crate) fn redact_json(&self, json: &Json) -> Json {
        json.replace_scalars(|scalar| match scalar {
            Scalar::Number(number) => self.hide(number, 1),
            other => self.hide_text(other),
        })
    }

    /// Like [`Secrets::redact_json`], where the numbers are our own.
    pub(crate) fn redact_strings(&self, json: &Json) -> Json {
        json.replace_scalars(|scalar| self.hide_text(scalar))
    }

    pub(crate) fn redact_value(&self, value: &mut Value) {
        *value = self.redact_json(&value.take().into()).decode().unwrap_or_default();
    }

    pub(crate) fn redact_error(&self, error: Error) -> Error {
        let redact = |text: &mut String| *text = self.redact(text);
        let redact_strings = |json: &mut Json| *json = self.redact_strings(json);
        error.edit(redact, |field| match field {
            Field::Hint(text)
            | Field::Param(text)
            | Field::ApiCode(text)
            | Field::RequestId(text)
            | Field::TaskId(text) => redact(text),
            Field::Params(arguments) => {
                for argument in arguments {
                    redact(&mut argument.param);
                    redact(&mut argument.message);
                }
            }
            Field::MissingScopes(scopes) => scopes.iter_mut().for_each(redact),
            Field::Writes(writes) => writes.in_flight.iter_mut().for_each(redact),
            Field::Details(details) => *details = self.redact_json(details),
            Field::Partial(items) => items.iter_mut().for_each(redact_strings),
            Field::Records(report) => {
                report.tasks.iter_mut().for_each(|it| redact(&mut it.task_id))
            }
            Field::Code(_) | Field::Retryable(_) | Field::RetryAfter(_) => {}
        })
    }

    fn hide_text(&self, scalar: Scalar<'_>) -> Option<String> {
        match scalar {
            // A short secret such as `type` would rename the fields that callers read.
            Scalar::Key(key) => self.hide(&key, DISTINCTIVE_LENGTH),
            Scalar::String(text) => self.hide(&text, 1),
            Scalar::Number(_) => None,
        }
    }

    /// `text` without the secrets of at least `shortest` bytes, if it has any.
    fn hide(&self, text: &str, shortest: usize) -> Option<String> {
        let finder = match self.finder() {
            Ok(finder) => finder?,
            // With too many secrets to search for, nothing is safe to show.
            Err(_) => return Some(REDACTED.to_owned()),
        };
        let mut places = find(&finder, text, shortest, MOST_ESCAPINGS);
        if places.is_empty() {
            return None;
        }
        places.sort_by_key(|place| place.start);
        let mut hidden = String::new();
        let mut copied = 0;
        for place in places {
            if place.start >= copied {
                hidden.extend([&text[copied..place.start], REDACTED]);
            }
            copied = copied.max(place.end);
        }
        Some(hidden + &text[copied..])
    }

    /// `None` if there are no secrets.
    fn finder(&self) -> Result<Option<Arc<AhoCorasick>>, aho_corasick::BuildError> {
        let mut known = lock(&self.0);
        if known.finder.is_none() && !known.secrets.is_empty() {
            let mut builder = AhoCorasick::builder();
            // The other kinds take longer to build than any search here takes.
            builder.kind(Some(AhoCorasickKind::NoncontiguousNFA));
            known.finder = Some(Arc::new(builder.build(&known.secrets)?));
        }
        Ok(known.finder.clone())
    }
}

/// A message is put on one line, and a form has `+` for a space.
fn spellings(secret: &str) -> impl Iterator<Item = String> {
    let has_blanks = !secret.bytes().all(|byte| byte.is_ascii_graphic());
    let respelled = has_blanks.then(|| [one_line(secret), secret.replace(' ', "+")]);
    std::iter::once(secret.to_owned()).chain(respelled.into_iter().flatten())
}

/// The places of secrets in `text`, as they are or behind up to `escapings` layers of escapes.
fn find(finder: &AhoCorasick, text: &str, shortest: usize, escapings: usize) -> Vec<Range<usize>> {
    let is_inside_word = |place: &Range<usize>| {
        text[..place.start].ends_with(char::is_alphanumeric)
            || text[place.end..].starts_with(char::is_alphanumeric)
    };
    let mut places: Vec<_> =
        finder.find_overlapping_iter(text).map(|found| found.range()).collect();
    places.retain(|place| {
        place.len() >= shortest && (place.len() >= DISTINCTIVE_LENGTH || !is_inside_word(place))
    });
    if escapings > 0 {
        for unescaped in [Unescaped::json(text), Unescaped::url(text)].into_iter().flatten() {
            let inner = find(finder, &unescaped.text, shortest, escapings - 1);
            places.extend(inner.into_iter().map(|place| unescaped.source_of(place)));
        }
    }
    places
}
