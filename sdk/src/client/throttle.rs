//! The rate limit that all calls of a session share.
//!
//! Nothing is held back until a server refuses a request as one too many. From then on, requests
//! with that origin and identity queue in a [`Lane`]. None is sent until the server's wait is over.
//! Then the oldest goes alone, and one more may overlap for each round that the server accepts.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::future::select;
use tokio::sync::Notify;

use super::Client;
use crate::base::{Error, Result, lock};

/// A lane that has grown this wide no longer holds anything back.
const RECOVERED_WIDTH: usize = 64;
/// A request waits no longer for others to end. They may be uploads, or be waiting for this one.
const LONGEST_WAIT_FOR_ROOM: Duration = Duration::from_secs(1);
/// Keeps a server's absurd wait within what an `Instant` can hold.
const LONGEST_PAUSE: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Default)]
pub(crate) struct Throttle {
    lanes: Mutex<HashMap<LaneKey, Arc<Lane>>>,
    tickets: AtomicU64,
    /// When each attempt that awaits its answer was sent, by ticket. These need be in no lane.
    unanswered: Mutex<BTreeMap<u64, Instant>>,
}

#[derive(PartialEq, Eq, Hash)]
struct LaneKey {
    origin: String,
    identity: u64,
}

struct Lane {
    state: Mutex<LaneState>,
    changed: Notify,
}

struct LaneState {
    refused_at: Instant,
    opens_at: Instant,
    /// When the server last took a request from this lane.
    accepted_at: Option<Instant>,
    /// How many requests may be under way.
    width: usize,
    accepted_at_this_width: usize,
    under_way: usize,
    /// The tickets that wait. The lowest goes first, so a refused request keeps its place.
    queue: BTreeSet<u64>,
}

/// One request's place in the order, over all its attempts.
pub(super) struct Ticket<'a> {
    client: &'a Client,
    uri: &'a http::Uri,
    number: u64,
    refused_at: Option<Instant>,
}

/// An attempt that has been sent, until this is dropped.
pub(super) struct Unanswered<'a> {
    throttle: &'a Throttle,
    number: u64,
}

/// A request in a lane: first in its queue, and then under way.
pub(super) struct Turn {
    lane: Arc<Lane>,
    number: u64,
    sent_at: Option<Instant>,
}

impl<'a> Ticket<'a> {
    pub(super) fn new(client: &'a Client, uri: &'a http::Uri) -> Self {
        let number = client.throttle.tickets.fetch_add(1, Ordering::Relaxed);
        Self { client, uri, number, refused_at: None }
    }

    /// Waits until the request may be sent. It fails as the server would, if the lane would then
    /// have stood still for longer than a request may wait.
    pub(super) async fn turn(&self) -> Result<Option<Turn>> {
        let Some(lane) = self.lane() else { return Ok(None) };
        let clock = &self.client.host.clock;
        let patience = self.client.limits().retry_wait;
        let came_at = clock.now();
        lock(&lane.state).queue.insert(self.number);
        let mut turn = Turn { lane: Arc::clone(&lane), number: self.number, sent_at: None };
        let mut first_since = None;
        loop {
            let changed = pin!(lane.changed.notified());
            let now = clock.now();
            let wait = {
                let mut state = lock(&lane.state);
                let closed_for = state.opens_at.saturating_duration_since(now);
                let still_since = state.accepted_at.map_or(came_at, |it| it.max(came_at));
                if state.opens_at.saturating_duration_since(still_since) > patience {
                    return Err(still_limited(closed_for));
                }
                if !closed_for.is_zero() {
                    first_since = None;
                    closed_for
                } else if state.queue.first() != Some(&self.number) {
                    LONGEST_WAIT_FOR_ROOM
                } else {
                    let waited = now - *first_since.get_or_insert(now);
                    if state.under_way < state.width || waited >= LONGEST_WAIT_FOR_ROOM {
                        state.queue.remove(&self.number);
                        state.under_way += 1;
                        break;
                    }
                    LONGEST_WAIT_FOR_ROOM - waited
                }
            };
            select(changed, clock.sleep(wait)).await;
        }
        turn.sent_at = Some(clock.now());
        lane.changed.notify_waiters();
        Ok(Some(turn))
    }

    pub(super) fn sent(&self) -> Unanswered<'a> {
        let throttle = &self.client.throttle;
        lock(&throttle.unanswered).insert(self.number, self.client.host.clock.now());
        Unanswered { throttle, number: self.number }
    }

    /// Whether the server has taken other requests since it last refused this one, or has been at
    /// work on one for all that time.
    pub(super) fn was_crowded_out(&self) -> bool {
        let Some(refused_at) = self.refused_at else { return false };
        let accepted_at = self.lane().and_then(|lane| lock(&lane.state).accepted_at);
        accepted_at > Some(refused_at)
            || lock(&self.client.throttle.unanswered).values().any(|sent_at| *sent_at < refused_at)
    }

    /// The server has refused the request as one too many, so all like it wait for `pause`.
    pub(super) fn refused(&mut self, pause: Duration) {
        let now = self.client.host.clock.now();
        self.refused_at = Some(now);
        let key = self.key();
        let mut lanes = lock(&self.client.throttle.lanes);
        let lane = lanes.entry(key).or_insert_with(|| Arc::new(Lane::new(now)));
        let mut state = lock(&lane.state);
        state.refused_at = now;
        state.opens_at = state.opens_at.max(now + pause.min(LONGEST_PAUSE));
        state.width = 1;
        state.accepted_at_this_width = 0;
        lane.changed.notify_waiters();
    }

    fn lane(&self) -> Option<Arc<Lane>> {
        let mut lanes = lock(&self.client.throttle.lanes);
        if lanes.is_empty() {
            return None;
        }
        let now = self.client.host.clock.now();
        lanes.retain(|_, lane| !lock(&lane.state).is_over(now, self.client.limits().retry_wait));
        lanes.get(&self.key()).cloned()
    }

    fn key(&self) -> LaneKey {
        let authority = self.uri.authority().map_or("", |it| it.as_str());
        let origin = format!("{}://{authority}", self.uri.scheme_str().unwrap_or_default());
        LaneKey { origin, identity: self.client.hooks.identity_digest() }
    }
}

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        lock(&self.throttle.unanswered).remove(&self.number);
    }
}

impl Turn {
    /// The server has answered with something else than its rate limit.
    pub(super) fn accepted(self, now: Instant) {
        let mut state = lock(&self.lane.state);
        state.accepted_at = Some(now);
        // One that was sent before the last refusal says nothing of the pace since then.
        if self.sent_at >= Some(state.refused_at) {
            state.accepted_at_this_width += 1;
        }
        if state.accepted_at_this_width >= state.width {
            state.width += 1;
            state.accepted_at_this_width = 0;
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = lock(&self.lane.state);
        state.queue.remove(&self.number);
        state.under_way -= usize::from(self.sent_at.is_some());
        self.lane.changed.notify_waiters();
    }
}

impl Lane {
    fn new(now: Instant) -> Self {
        let state = LaneState {
            refused_at: now,
            opens_at: now,
            accepted_at: None,
            width: 1,
            accepted_at_this_width: 0,
            under_way: 0,
            queue: BTreeSet::new(),
        };
        Self { state: Mutex::new(state), changed: Notify::new() }
    }
}

impl LaneState {
    /// An idle lane is forgotten even if the server asked for a longer wait than `patience`. That
    /// limit may be on one endpoint alone, and must not stop a session's other calls for hours.
    fn is_over(&self, now: Instant, patience: Duration) -> bool {
        let is_idle = self.queue.is_empty() && self.under_way == 0;
        let last_used = self.accepted_at.map_or(self.refused_at, |it| it.max(self.refused_at));
        self.width >= RECOVERED_WIDTH || (is_idle && now - last_used > patience)
    }
}

fn still_limited(wait: Duration) -> Error {
    let message = "The server has asked other calls to wait, so this request was not sent";
    Error::rate_limited(message).retryable().retry_after(wait.as_secs_f64().ceil() as u64)
}
