//! Applies the write policy to a request, and repeats it while that is safe.

use std::time::Duration;

use http::HeaderValue;
use serde_json::Value;

use super::receive::{self, Received};
use super::wire::Unbounded;
use super::{Plan, redirect};
use crate::base::{Error, Result};
use crate::call::Context;
use crate::manifest::Effect;
use crate::transport::{Request, Response};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);

impl Plan {
    /// Sends the request and reads the whole response.
    pub(crate) async fn fetch(&self, cx: &Context) -> Result<Received> {
        let request = self.permitted_request(cx)?;
        self.exchange(cx, &request, |response| receive::read(cx, &request, response)).await
    }

    /// Sends the request and leaves the records to the caller.
    pub(crate) async fn open_stream(&self, cx: &Context, accept: &str) -> Result<Response> {
        self.exchange(cx, &self.unbounded_request(cx, accept)?, async |response| Ok(response)).await
    }

    /// Sends the request and, unless it is an error in disguise, leaves the file to the caller.
    pub(crate) async fn open_file(&self, cx: &Context, accept: &str) -> Result<Response> {
        let request = self.unbounded_request(cx, accept)?;
        self.exchange(cx, &request, |response| receive::vet(cx, &request, response)).await
    }

    fn unbounded_request(&self, cx: &Context, accept: &str) -> Result<Request> {
        let mut plan = self.clone();
        plan.route.headers.entry("accept".to_owned()).or_insert_with(|| accept.to_owned());
        let mut request = plan.permitted_request(cx)?;
        request.extensions_mut().insert(Unbounded);
        Ok(request)
    }

    fn permitted_request(&self, cx: &Context) -> Result<Request> {
        let allowed = if cx.is_dry_run() { Effect::Read } else { cx.effect() };
        if self.effect > allowed {
            let endpoint = self.route.endpoint();
            let message = format!("{endpoint} goes beyond the effect `{}`", allowed.as_str());
            return Err(Error::contract(message).hint(
                "The CLI's author must declare the effect of the command, or of this request",
            ));
        }
        self.keyed_request(cx)
    }

    pub(super) fn keyed_request(&self, cx: &Context) -> Result<Request> {
        let mut request = self.request(cx)?;
        let key = cx.options().idempotency_key.clone().filter(|_| self.effect > Effect::Read);
        let Some(mut key) = key else { return Ok(request) };
        let piped = cx.command().piped_param();
        if piped.is_some() {
            // A record keeps its key when a later run pipes in fewer of them.
            key = format!("{key}-{}", self.fingerprint(cx)?);
        }
        let key = cx.state().writes.unique_key(key);
        let mut key = HeaderValue::try_from(key).map_err(Error::invalid)?;
        key.set_sensitive(piped.is_some_and(|param| param.sensitive));
        request.headers_mut().insert("idempotency-key", key);
        Ok(request)
    }

    async fn exchange<T, F: Future<Output = Result<T>>>(
        &self,
        cx: &Context,
        request: &Request,
        read: impl Fn(Response) -> F,
    ) -> Result<T> {
        let is_write = self.effect > Effect::Read;
        let is_repeatable = !is_write || cx.options().idempotency_key.is_some();
        let mut backoff = Backoff::new(cx);
        let mut maybe_applied = false;
        if is_write {
            cx.state().writes.begin();
        }
        let result = loop {
            let attempt = match redirect::follow(cx, request.clone()).await {
                Ok(response) => read(response).await,
                Err(error) => Err(error),
            };
            let Err(error) = &attempt else { break attempt };
            maybe_applied |= error.0.maybe_applied;
            let is_worth_it = error.0.transient && (is_repeatable || !maybe_applied);
            match backoff.next(error).filter(|_| is_worth_it) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => break attempt,
            }
        };
        match &result {
            Ok(_) if is_write => cx.state().writes.succeed(),
            Err(_) if is_write && !maybe_applied => cx.state().writes.refuse(),
            _ => {}
        }
        result
    }
}

struct Backoff {
    attempts_left: u32,
    budget: Duration,
    ceiling: Duration,
}

impl Backoff {
    fn new(cx: &Context) -> Self {
        let limits = cx.limits();
        Self {
            attempts_left: limits.attempts.saturating_sub(1),
            budget: limits.retry_wait,
            ceiling: FIRST_BACKOFF,
        }
    }

    /// How long to wait before the next attempt, unless that would pass a limit.
    fn next(&mut self, error: &Error) -> Option<Duration> {
        self.attempts_left = self.attempts_left.checked_sub(1)?;
        // Jitter, so that callers who failed together do not return together.
        let jittered = self.ceiling.mul_f64(0.5 + fastrand::f64() / 2.0);
        self.ceiling = self.ceiling.saturating_mul(2).min(Duration::from_secs(10));
        let asked = error.field("retry_after").and_then(Value::as_u64);
        let pause = asked.map_or(jittered, Duration::from_secs);
        self.budget = self.budget.checked_sub(pause)?;
        Some(pause)
    }
}
