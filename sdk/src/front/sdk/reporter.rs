//! A call's notices and progress as frames, for a caller who has a callback for them.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};

use super::frame::Answer;
use super::outlet::Outlet;
use crate::base::progress::{Gauge, ProgressLine};
use crate::base::{Reporter, lock};

const LEAST_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Callbacks {
    pub(super) outlet: Arc<Outlet>,
    pub(super) wants_notices: bool,
    pub(super) wants_progress: bool,
}

impl Reporter for Callbacks {
    fn notice(&self, notice: Value) {
        if self.wants_notices {
            self.outlet.send(Answer::Notice, notice.to_string().into());
        }
    }

    fn progress_line(&self, gauge: Gauge) -> Option<Arc<dyn ProgressLine>> {
        if !self.wants_progress {
            return None;
        }
        let report = match gauge {
            Gauge::Bytes { verb, total } => Report::new(Some("bytes"), total, Some(verb)),
            Gauge::Count { noun, total } => {
                Report::new(Some(noun).filter(|it| !it.is_empty()), total, None)
            }
            Gauge::Status => Report::new(None, None, None),
        };
        let state = State { report, sent_at: None, is_sent: true };
        Some(Arc::new(Line { outlet: Arc::clone(&self.outlet), state: Mutex::new(state) }))
    }
}

/// What the callback is given.
#[derive(Serialize)]
struct Report {
    done: u64,
    total: Option<u64>,
    unit: Option<String>,
    message: Option<String>,
}

impl Report {
    fn new(unit: Option<&str>, total: Option<u64>, message: Option<&str>) -> Self {
        Self { done: 0, total, unit: unit.map(Into::into), message: message.map(Into::into) }
    }
}

struct Line {
    outlet: Arc<Outlet>,
    state: Mutex<State>,
}

struct State {
    report: Report,
    sent_at: Option<Instant>,
    is_sent: bool,
}

impl Line {
    fn change(&self, change: impl FnOnce(&mut Report)) {
        let mut state = lock(&self.state);
        change(&mut state.report);
        state.is_sent = false;
        let is_through = state.report.total == Some(state.report.done);
        if is_through || state.sent_at.is_none_or(|at| at.elapsed() >= LEAST_PAUSE) {
            self.send(&mut state);
        }
    }

    fn send(&self, state: &mut State) {
        self.outlet.send(Answer::Progress, json!(state.report).to_string().into());
        state.sent_at = Some(Instant::now());
        state.is_sent = true;
    }
}

impl ProgressLine for Line {
    fn show_position(&self, position: u64) {
        self.change(|report| report.done = position);
    }

    fn show_total(&self, total: u64) {
        self.change(|report| report.total = Some(total));
    }

    fn show_status(&self, status: &str) {
        self.change(|report| report.message = Some(status.to_owned()));
    }
}

/// The last report is never skipped.
impl Drop for Line {
    fn drop(&mut self) {
        let mut state = lock(&self.state);
        if !state.is_sent {
            self.send(&mut state);
        }
    }
}
