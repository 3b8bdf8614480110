//! What a tool's call says beside its result. A client sees no stderr.

use std::sync::{Arc, Mutex, OnceLock};

use serde_json::Value;

use crate::base::progress::{Gauge, ProgressLine};
use crate::base::{Reporter, lock};

/// Makes a line to show progress on.
pub(crate) type ShowProgress = Arc<dyn Fn(Gauge) -> Arc<dyn ProgressLine> + Send + Sync>;

#[derive(Default)]
pub(crate) struct ToolReporter {
    /// They wait for the envelope.
    notices: Mutex<Vec<Value>>,
    show_progress: Option<ShowProgress>,
    question: OnceLock<Option<String>>,
}

impl ToolReporter {
    #[cfg(feature = "mcp")]
    pub(crate) fn new(show_progress: Option<ShowProgress>) -> Self {
        Self { show_progress, ..Self::default() }
    }

    /// What to ask the user, if the call has done nothing for want of a confirmation.
    #[cfg(feature = "mcp")]
    pub(crate) fn question(&self) -> Option<String> {
        self.question.get().cloned().flatten()
    }

    pub(super) fn notices(&self) -> Option<Vec<Value>> {
        Some(lock(&self.notices).clone()).filter(|notices| !notices.is_empty())
    }
}

impl Reporter for ToolReporter {
    fn notice(&self, notice: Value) {
        lock(&self.notices).push(notice);
    }

    fn progress_line(&self, gauge: Gauge) -> Option<Arc<dyn ProgressLine>> {
        self.show_progress.as_ref().map(|show| show(gauge))
    }

    fn unconfirmed(&self, question: &dyn Fn() -> Option<String>) {
        self.question.get_or_init(question);
    }
}
