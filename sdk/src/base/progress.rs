//! A count of work done, which a front end may show.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What a [`Progress`] counts.
#[derive(Clone, Copy)]
pub(crate) enum Gauge {
    /// With a verb such as "Uploading".
    Bytes { verb: &'static str, total: Option<u64> },
    /// With a plural noun such as "records". A handler's has none, and a [label](Progress::say).
    Count { noun: &'static str, total: Option<u64> },
    /// Nothing: it shows only what it is [told](Progress::say).
    Status,
}

/// Where progress is shown. Dropping it clears it.
pub(crate) trait ProgressLine: Send + Sync {
    fn show_position(&self, position: u64);
    fn show_status(&self, status: &str);

    /// A total that was not known at the start.
    fn show_total(&self, total: u64) {
        let _ = total;
    }
}

/// Clones share one count.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    position: Arc<AtomicU64>,
    line: Option<Arc<dyn ProgressLine>>,
}

impl Progress {
    pub(super) fn new(line: Option<Arc<dyn ProgressLine>>) -> Self {
        Self { position: Arc::default(), line }
    }

    pub(crate) fn advance(&self, amount: u64) {
        let position = self.position.fetch_add(amount, Relaxed).saturating_add(amount);
        if let Some(line) = &self.line {
            line.show_position(position);
        }
    }

    pub(crate) fn set_total(&self, total: u64) {
        if let Some(line) = &self.line {
            line.show_total(total);
        }
    }

    pub(crate) fn position(&self) -> u64 {
        self.position.load(Relaxed)
    }

    pub(crate) fn say(&self, status: &str) {
        if let Some(line) = &self.line {
            line.show_status(status);
        }
    }
}

impl std::fmt::Debug for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Progress").field(&self.position()).finish()
    }
}
