//! What a response's headers say about a rate limit, and about how long to wait.

use std::ops::Range;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use http::HeaderMap;
use http::header::{DATE, RETRY_AFTER};

use super::Error;

pub(super) const RATE_LIMITED: &str = "rate_limited";

/// Nobody asks for a wait of 31 years, so such a number is a Unix time.
const UNIX_SECONDS: Range<f64> = 1e9..1e10;
const UNIX_MILLISECONDS: Range<f64> = 1e12..1e13;

/// One of the limits that a server counts requests against.
#[derive(Default)]
struct Quota<'a> {
    remaining: Option<&'a str>,
    reset: Option<&'a str>,
}

impl Quota<'_> {
    /// Many servers state a quota in every response, so a reset beside a remainder proves nothing.
    fn is_used_up(&self) -> bool {
        match self.remaining {
            Some(remaining) => remaining.parse().is_ok_and(|left: f64| left <= 0.0),
            None => self.reset.is_some(),
        }
    }
}

/// Whether the headers put a refusal down to a rate limit.
pub(super) fn is_reached(headers: &HeaderMap) -> bool {
    headers.contains_key(RETRY_AFTER) || quotas(headers).iter().any(Quota::is_used_up)
}

/// If `error` is `rate_limited`, has it tried again after the wait that it or `headers` give.
pub(crate) fn with_rate_limit(error: Error, headers: &HeaderMap) -> Error {
    if error.subtype() != RATE_LIMITED {
        return error;
    }
    let wait = error.get_retry_after().or_else(|| retry_after(headers)).or_else(|| {
        let used_up = quotas(headers).into_iter().filter(Quota::is_used_up);
        used_up.filter_map(|quota| seconds_until(quota.reset?, headers)).max()
    });
    let error = error.transient(true).retryable();
    match wait {
        Some(seconds) => error.retry_after(seconds),
        None => error,
    }
}

pub(crate) fn retry_after(headers: &HeaderMap) -> Option<u64> {
    seconds_until(text(headers, RETRY_AFTER.as_str())?, headers)
}

fn quotas(headers: &HeaderMap) -> Vec<Quota<'_>> {
    let mut quotas = Vec::new();
    for (name, value) in headers {
        let name = name.as_str();
        let Ok(value) = value.to_str().map(str::trim) else { continue };
        if name == "ratelimit" {
            quotas.extend(standard_quotas(value));
        } else if name.contains("ratelimit-") || name.contains("rate-limit-") {
            // Vendors add prefixes and suffixes, but name the two headers of a quota alike.
            if name.contains("remaining") {
                quotas.push(Quota { remaining: Some(value), reset: None });
            } else if name.contains("reset") {
                let twin = name.replace("reset-after", "reset").replace("reset", "remaining");
                quotas.push(Quota { remaining: text(headers, &twin), reset: Some(value) });
            }
        }
    }
    quotas
}

/// Reads `RateLimit`, which is `"burst";r=0;t=5, "day";r=90;t=600`, or in earlier drafts
/// `limit=10, remaining=0, reset=5`.
fn standard_quotas(header: &str) -> Vec<Quota<'_>> {
    let mut quotas = Vec::new();
    let mut earlier_form = Quota::default();
    for item in header.split(',') {
        let mut quota = Quota::default();
        for parameter in item.split(';') {
            match parameter.trim().split_once('=') {
                Some(("r", value)) => quota.remaining = Some(value),
                Some(("t", value)) => quota.reset = Some(value),
                Some(("remaining", value)) => earlier_form.remaining = Some(value),
                Some(("reset", value)) => earlier_form.reset = Some(value),
                _ => {}
            }
        }
        quotas.push(quota);
    }
    quotas.push(earlier_form);
    quotas
}

/// `when` is seconds, a duration such as `6m0s`, a Unix time or a date.
fn seconds_until(when: &str, headers: &HeaderMap) -> Option<u64> {
    let moment = match when.parse::<f64>() {
        Ok(time) if UNIX_SECONDS.contains(&time) => UNIX_EPOCH + Duration::from_secs_f64(time),
        Ok(time) if UNIX_MILLISECONDS.contains(&time) => {
            UNIX_EPOCH + Duration::from_millis(time as u64)
        }
        Ok(seconds) => return (seconds >= 0.0).then_some(seconds.ceil() as u64),
        Err(_) => match date(when) {
            Some(moment) => moment,
            None => return humantime::parse_duration(when).ok().map(whole_seconds),
        },
    };
    // The server's own clock, because ours may be wrong.
    let now = text(headers, DATE.as_str()).and_then(date).unwrap_or_else(SystemTime::now);
    Some(whole_seconds(moment.duration_since(now).unwrap_or_default()))
}

fn date(text: &str) -> Option<SystemTime> {
    httpdate::parse_http_date(text).ok().or_else(|| humantime::parse_rfc3339_weak(text).ok())
}

fn whole_seconds(wait: Duration) -> u64 {
    wait.as_secs_f64().ceil() as u64
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}
