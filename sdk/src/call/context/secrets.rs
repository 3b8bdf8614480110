//! Keeps known secrets out of errors, previews, traces and logs.

use agent_cli_codegen::text::plain;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Context;
use crate::base::Error;
use crate::call::Args;
use crate::client::percent_encode;

pub(crate) const REDACTED: &str = "[REDACTED]";

/// A shorter secret is hidden only as a whole word, or a PIN would blot out unrelated numbers.
const DISTINCTIVE_LENGTH: usize = 8;

const PROXY_VARIABLES: &[&str] = &["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"];

#[derive(Default)]
pub(super) struct Secrets {
    /// Every spelling of every secret, longest first.
    spellings: Vec<String>,
    has_proxy_logins: bool,
}

impl Context {
    /// Has `secret` replaced by `[REDACTED]` in everything that this call reports.
    pub fn conceal(&self, secret: &str) {
        let quoted = Value::from(secret).to_string();
        let spellings = [
            secret.to_owned(),
            quoted[1..quoted.len() - 1].to_owned(),
            percent_encode(secret),
            url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
            agent_cli_codegen::text::one_line(secret),
        ];
        let known = &mut self.state().secrets.spellings;
        for spelling in spellings.into_iter().filter(|spelling| !spelling.is_empty()) {
            if !known.contains(&spelling) {
                known.push(spelling);
            }
        }
        known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    }

    pub(crate) fn conceal_value(&self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.conceal_value(item)),
            Value::Object(fields) => fields.values().for_each(|field| self.conceal_value(field)),
            Value::String(_) | Value::Number(_) => self.conceal(&plain(value)),
            Value::Null | Value::Bool(_) => {}
        }
    }

    /// A proxy's error page may quote the login that it was sent. This waits until something is
    /// redacted, so that a plain call does not pay for it.
    fn conceal_proxy_logins(&self) {
        if std::mem::replace(&mut self.state().secrets.has_proxy_logins, true) {
            return;
        }
        let names = PROXY_VARIABLES.iter().flat_map(|name| [name.to_string(), name.to_lowercase()]);
        for url in names.filter_map(|name| self.env(&name)) {
            let address = url.split_once("://").map_or(url.as_str(), |(_, rest)| rest);
            let Some((login, _)) = address.rsplit_once('@') else { continue };
            let login = percent_decode_str(login).decode_utf8_lossy();
            self.conceal(&BASE64_STANDARD.encode(&*login));
            // One such as `test` would blot out ordinary words.
            if let Some((_, password)) = login.split_once(':')
                && password.len() >= DISTINCTIVE_LENGTH
            {
                self.conceal(password);
            }
        }
    }

    /// `text` without the secrets that this call has met.
    pub fn redact(&self, text: &str) -> String {
        self.conceal_proxy_logins();
        self.state()
            .secrets
            .spellings
            .iter()
            .fold(text.to_owned(), |text, secret| hide(&text, secret))
    }

    /// `args` with the value of each sensitive argument replaced, for showing or logging.
    pub fn redact_args(&self, args: &Args) -> Args {
        let mut args = args.clone();
        for (name, value) in &mut args {
            match self.command().param(name) {
                Some(param) if param.sensitive && !value.is_null() => *value = REDACTED.into(),
                _ => self.redact_strings(value),
            }
        }
        args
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

    pub(super) fn redact_error(&self, mut error: Error) -> Error {
        error.0.message = self.redact(&error.0.message);
        error.0.fields.values_mut().for_each(|field| self.redact_strings(field));
        error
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
        let state = self.state();
        let distinctive =
            state.secrets.spellings.iter().filter(|it| it.len() >= DISTINCTIVE_LENGTH);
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
