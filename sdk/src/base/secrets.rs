//! Keeps known secrets out of errors, previews, traces and logs.

use std::sync::Mutex;

use agent_cli_codegen::text::{one_line, plain};
use serde_json::Value;

use super::error::Field;
use super::text::percent_encode;
use super::{Error, lock};

pub(crate) const REDACTED: &str = "[REDACTED]";

/// A shorter secret is hidden only as a whole word, or a PIN would blot out unrelated numbers.
pub(crate) const DISTINCTIVE_LENGTH: usize = 8;

/// The secrets that one call has met.
#[derive(Default)]
pub(crate) struct Secrets {
    /// Every spelling of every secret, longest first.
    spellings: Mutex<Vec<String>>,
}

impl Secrets {
    pub(crate) fn conceal(&self, secret: &str) {
        let quoted = Value::from(secret).to_string();
        let spellings = [
            secret.to_owned(),
            quoted[1..quoted.len() - 1].to_owned(),
            percent_encode(secret),
            url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
            one_line(secret),
        ];
        let mut known = lock(&self.spellings);
        for spelling in spellings.into_iter().filter(|spelling| !spelling.is_empty()) {
            if !known.contains(&spelling) {
                known.push(spelling);
            }
        }
        known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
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
        lock(&self.spellings).iter().fold(text.to_owned(), |text, secret| hide(&text, secret))
    }

    pub(crate) fn redact_strings(&self, value: &mut Value) {
        self.each_scalar(value, &mut |scalar| {
            if let Value::String(text) = scalar {
                *text = self.redact(text);
            }
        });
    }

    /// Also hides numbers that are secrets, as a server may echo a PIN as one.
    pub(crate) fn redact_value(&self, value: &mut Value) {
        self.each_scalar(value, &mut |scalar| {
            let hidden = self.redact(&plain(scalar));
            if hidden != plain(scalar) {
                *scalar = hidden.into();
            }
        });
    }

    pub(crate) fn redact_error(&self, error: Error) -> Error {
        let redact = |text: &mut String| *text = self.redact(text);
        error.edit(redact, |field| match field {
            Field::Hint(text) | Field::Param(text) | Field::RequestId(text) => redact(text),
            Field::Params(arguments) => {
                for argument in arguments {
                    redact(&mut argument.param);
                    redact(&mut argument.message);
                }
            }
            Field::MissingScopes(scopes) => scopes.iter_mut().for_each(redact),
            Field::Details(details) => self.redact_strings(details),
            Field::Partial(items) => items.iter_mut().for_each(|item| self.redact_strings(item)),
            Field::Code(_) | Field::Retryable(_) | Field::RetryAfter(_) => {}
        })
    }

    /// Visits the scalars in `value`, and redacts its keys on the way.
    fn each_scalar(&self, value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.each_scalar(item, visit)),
            Value::Object(fields) => {
                for (key, mut field) in std::mem::take(fields) {
                    self.each_scalar(&mut field, visit);
                    fields.insert(self.redact_key(key), field);
                }
            }
            scalar => visit(scalar),
        }
    }

    /// A short secret such as `type` is left alone, or it would rename the fields that callers read.
    fn redact_key(&self, key: String) -> String {
        let spellings = lock(&self.spellings);
        let distinctive = spellings.iter().filter(|it| it.len() >= DISTINCTIVE_LENGTH);
        distinctive.fold(key, |key, secret| hide(&key, secret))
    }
}

fn hide(text: &str, secret: &str) -> String {
    let mut hidden = String::new();
    let mut copied = 0;
    for (at, _) in text.match_indices(secret) {
        let end = at + secret.len();
        let is_inside_word = text[..at].ends_with(char::is_alphanumeric)
            || text[end..].starts_with(char::is_alphanumeric);
        if secret.len() >= DISTINCTIVE_LENGTH || !is_inside_word {
            hidden.extend([&text[copied..at], REDACTED]);
            copied = end;
        }
    }
    hidden + &text[copied..]
}
