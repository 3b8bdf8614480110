//! Finds the errors that a server reports under a status of success.

use std::sync::Arc;

use agent_cli_codegen::text::{plain, shorten};
use http::StatusCode;
use http::response::Parts;
use serde_json::Value;

use super::Client;
use crate::base::error::{Clues, MAX_MESSAGE_CHARS, details, message_in, with_rate_limit};
use crate::base::{Category, Error, Json, Result};
use crate::manifest::ErrorRule;

/// The rules of the route that a response answers.
#[derive(Clone)]
pub(super) struct RouteRules(pub(super) Arc<[ErrorRule]>);

impl Client {
    /// Whether [`Client::classify`] could find anything in this response.
    pub(super) fn may_classify(&self, head: &Parts) -> bool {
        let has_rules = !route_rules(head).is_empty() || !self.api.manifest.error_rules.is_empty();
        has_rules || self.api.classify.is_some()
    }

    /// The error that the CLI's author sees in the body of a successful response, if any.
    pub(super) fn classify(&self, body: &Json, head: &Parts) -> Result<()> {
        if let Some(error) = self.api.classify.as_ref().and_then(|classify| classify(body)) {
            return Err(with_rate_limit(error, &head.headers));
        }
        self.apply_rules(&self.api.manifest.error_rules, body, head)?;
        self.classify_by_route(body, head)
    }

    /// Like [`Client::classify`], for a record of a stream, whose data may well be about errors.
    pub(super) fn classify_by_route(&self, body: &Json, head: &Parts) -> Result<()> {
        self.apply_rules(route_rules(head), body, head)
    }

    /// For an error that is told inside a response of this status.
    pub(super) fn clues(&self, status: StatusCode) -> Clues<'_> {
        let pointer = self.api.manifest.api_code.as_deref();
        Clues { pointer, status: Some(status), is_problem: false }
    }

    fn apply_rules(&self, rules: &[ErrorRule], body: &Json, head: &Parts) -> Result<()> {
        let is_met = |rule: &&ErrorRule| body.get(&rule.at).is_some_and(|it| rule.matches(&it));
        let Some(rule) = rules.iter().find(is_met) else { return Ok(()) };
        // Before it is shortened, which could leave half a secret that nothing would recognise.
        let shown = self.secrets.redact_json(body);
        let body: Value = shown.decode()?;
        let value = body.pointer(&rule.at).unwrap_or(&Value::Null);
        let named = rule.message.as_ref().and_then(|pointer| body.pointer(pointer));
        let own = Some(value).filter(|_| rule.is.is_none() && rule.is_not.is_none());
        let message = named.into_iter().chain(own).chain([&body]).find_map(message_in);
        let message = message
            .unwrap_or_else(|| format!("The response has {} at `{}`", plain(value), rule.at));
        let error = Error::new(
            rule.category.unwrap_or(Category::Api),
            rule.subtype.clone().unwrap_or_else(|| "http_error".to_owned()),
            shorten(&message, MAX_MESSAGE_CHARS),
        );
        let error = error.with_api_code_in(&body, &self.clues(head.status));
        let error = error.with(details(shown, self.limits().details_bytes));
        Err(with_rate_limit(error, &head.headers))
    }
}

fn route_rules(head: &Parts) -> &[ErrorRule] {
    head.extensions.get().map_or(&[], |RouteRules(rules)| rules)
}
