//! Times a request, less the time for which the reader of stdout held everything up.
//!
//! Calls that overlap share a thread with their output. While a pager such as `less` has that
//! thread wait, no response is read, and the server is not to blame for it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Host, Streams};
use crate::base::lock;

pub(crate) struct Stopwatch {
    streams: Arc<Streams>,
    started: Instant,
    printing_before: Duration,
}

impl Stopwatch {
    pub(crate) fn start(host: &Host) -> Self {
        Self::of(Arc::clone(&host.streams))
    }

    fn of(streams: Arc<Streams>) -> Self {
        let printing_before = *lock(&streams.time_printing);
        Self { streams, started: Instant::now(), printing_before }
    }

    /// Another one, which starts now.
    pub(crate) fn restarted(&self) -> Self {
        Self::of(Arc::clone(&self.streams))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        let printing = *lock(&self.streams.time_printing) - self.printing_before;
        self.started.elapsed().saturating_sub(printing)
    }
}
