//! Applies the write policy to a request, and repeats it while that is safe.

use std::time::Duration;

use http::HeaderValue;

use super::error_rules::RouteRules;
use super::redirect::Declared;
use super::throttle::Ticket;
use super::wire::Deadline;
use super::{Client, Plan, Received, Target};
use crate::base::{Error, Limits, Result};
use crate::manifest::Effect;
use crate::transport::{Request, Response};

const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LONGEST_BACKOFF: Duration = Duration::from_secs(10);
/// Many limits count requests by the second, which all of the usual pauses fit into.
const RATE_WINDOW: Duration = Duration::from_secs(1);

impl Client {
    /// Sends the request and reads the whole response.
    pub(crate) async fn fetch(&self, plan: &Plan) -> Result<Received> {
        self.fetch_as(plan, &self.permitted_request(plan)?).await
    }

    /// Like [`Client::fetch`], for a request that has been given its idempotency key earlier.
    pub(crate) async fn fetch_as(&self, plan: &Plan, request: &Request) -> Result<Received> {
        self.exchange(plan, request, |response| self.read(request, response)).await
    }

    /// Sends the request and leaves the records to the caller.
    pub(super) async fn open_stream(&self, plan: &Plan, accept: &str) -> Result<Response> {
        let request = self.unbounded_request(plan, accept)?;
        self.exchange(plan, &request, |response| self.vet_stream(response)).await
    }

    /// Sends the request and, unless it is an error in disguise, leaves the file to the caller.
    pub(crate) async fn open_file(
        &self,
        plan: &Plan,
        accept: &str,
        target: &Target,
    ) -> Result<Response> {
        let mut request = self.unbounded_request(plan, accept)?;
        target.mark(&mut request);
        self.exchange(plan, &request, |response| self.vet(&request, target, response)).await
    }

    fn unbounded_request(&self, plan: &Plan, accept: &str) -> Result<Request> {
        let mut plan = plan.clone();
        plan.route.headers.entry("accept".to_owned()).or_insert_with(|| accept.to_owned());
        let mut request = self.permitted_request(&plan)?;
        request.extensions_mut().insert(Deadline::lifted());
        if let Some(declared) = request.extensions_mut().get_mut::<Declared>() {
            declared.leads_to_content = true;
        }
        Ok(request)
    }

    pub(crate) fn permitted_request(&self, plan: &Plan) -> Result<Request> {
        let allowed = self.rules.allowed_effect;
        if plan.effect > allowed {
            let endpoint = plan.route.endpoint();
            let message = format!("{endpoint} goes beyond the effect `{}`", allowed.as_str());
            return Err(Error::contract(message).hint(
                "The CLI's author must declare the effect of the command, or of this request",
            ));
        }
        self.keyed_request(plan)
    }

    /// The request, with an idempotency key of its own if it is a write and the call has one.
    pub(super) fn keyed_request(&self, plan: &Plan) -> Result<Request> {
        let mut request = plan.request(self)?;
        let key = self.rules.idempotency_key.as_ref().filter(|_| plan.effect > Effect::Read);
        let Some(key) = key else { return Ok(request) };
        let text = if key.is_per_request {
            // A record keeps its key when a later run pipes in fewer of them.
            format!("{}-{}", key.text, plan.fingerprint(self)?)
        } else {
            key.text.clone()
        };
        let mut value =
            HeaderValue::try_from(self.ledger.unique_key(text)).map_err(Error::invalid)?;
        value.set_sensitive(key.is_sensitive);
        request.headers_mut().insert("idempotency-key", value);
        Ok(request)
    }

    /// Sends `request` and reads its response, until that succeeds or may not be tried again.
    pub(super) async fn exchange<T, F: Future<Output = Result<T>>>(
        &self,
        plan: &Plan,
        request: &Request,
        read: impl Fn(Response) -> F,
    ) -> Result<T> {
        let is_write = plan.effect > Effect::Read;
        let has_key = self.rules.idempotency_key.is_some();
        let mut backoff = Backoff::new(self.limits());
        let mut ticket = Ticket::new(self, request.uri());
        // From the first attempt that may have been applied.
        let mut write = None;
        let mut may_have_applied = false;
        loop {
            let turn = ticket.turn().await?;
            if is_write && write.is_none() {
                let endpoint = format!("{} {}", request.method(), request.uri().path());
                write = Some(self.ledger.begin(self.secrets.redact(&endpoint), has_key));
            }
            let unanswered = ticket.sent();
            let attempt = match self.follow_redirects(request.clone()).await {
                Ok(mut response) => {
                    if !plan.route.error_rules.is_empty() {
                        let rules = RouteRules(plan.route.error_rules.as_slice().into());
                        response.extensions_mut().insert(rules);
                    }
                    read(response).await
                }
                Err(error) => Err(error),
            };
            drop(unanswered);
            let is_limited = attempt.as_ref().is_err_and(Error::is_rate_limited);
            if let Some(turn) = turn.filter(|_| !is_limited) {
                turn.accepted(self.host.clock.now());
            }
            let Err(error) = &attempt else {
                if let Some(write) = write {
                    write.succeeded();
                }
                return attempt;
            };
            may_have_applied |= error.may_have_applied();
            if let Some(write) = write.take_if(|_| !may_have_applied) {
                write.refused();
            }

            let pause = backoff.pause_after(error);
            // The server is serving the others, so this one's turn will come.
            let was_crowded_out = is_limited && !pause.is_zero() && ticket.was_crowded_out();
            if is_limited {
                ticket.refused(pause);
            }
            let is_worth_it = error.is_transient() && (!is_write || has_key || !may_have_applied);
            if !is_worth_it || !backoff.spend(pause, u32::from(!was_crowded_out)) {
                return attempt;
            }
            // After a rate limit, the wait for the next turn is the pause.
            if !is_limited {
                self.host.clock.sleep(pause).await;
            }
        }
    }
}

struct Backoff {
    attempts_left: u32,
    /// How much waiting is left.
    budget: Duration,
    /// The longest that the next pause may be, unless the server asks for one.
    ceiling: Duration,
}

impl Backoff {
    fn new(limits: &Limits) -> Self {
        Self {
            attempts_left: limits.attempts.saturating_sub(1),
            budget: limits.retry_wait,
            ceiling: FIRST_BACKOFF,
        }
    }

    /// How long to wait before the next attempt.
    fn pause_after(&mut self, error: &Error) -> Duration {
        // Jitter, so that callers who failed together do not return together.
        let jittered = self.ceiling.mul_f64(0.5 + fastrand::f64() / 2.0);
        self.ceiling = self.ceiling.saturating_mul(2).min(LONGEST_BACKOFF);
        match error.get_retry_after() {
            Some(seconds) => Duration::from_secs(seconds),
            None if error.is_rate_limited() && self.attempts_left == 1 => jittered.max(RATE_WINDOW),
            None => jittered,
        }
    }

    /// Takes `pause` and `attempts` from what is left, unless that would pass a limit.
    fn spend(&mut self, pause: Duration, attempts: u32) -> bool {
        if pause > self.budget || attempts > self.attempts_left {
            return false;
        }
        self.budget -= pause;
        self.attempts_left -= attempts;
        true
    }
}
