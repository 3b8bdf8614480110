//! What a call tells its caller beside its result.

use std::fmt::Display;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::progress::{Gauge, Progress, ProgressLine};
use super::secrets::Secrets;

/// Something that the caller should know, and that does not fail the call.
pub(crate) struct Notice(Map<String, Value>);

impl Notice {
    /// `kind` is for programs to match on.
    pub(crate) fn new(kind: &str, message: impl Display) -> Self {
        Self(Map::new()).with("type", kind).with("message", message.to_string())
    }

    pub(crate) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }
}

/// Where a front end shows notices and progress.
pub(crate) trait Reporter: Send + Sync {
    /// `notice` is an object with a `type` and a `message`, and holds no secret.
    fn notice(&self, notice: Value);

    /// A line to show progress on, if anybody is watching.
    fn progress_line(&self, gauge: Gauge) -> Option<Arc<dyn ProgressLine>> {
        let _ = gauge;
        None
    }

    /// Hears what a person would be asked, when a call ends unconfirmed before it did anything.
    fn unconfirmed(&self, question: &dyn Fn() -> Option<String>) {
        let _ = question;
    }
}

/// A call's way to its [`Reporter`]. Every notice loses the call's secrets on that way.
#[derive(Clone)]
pub(crate) struct Notices {
    reporter: Arc<dyn Reporter>,
    secrets: Arc<Secrets>,
}

impl Notices {
    pub(crate) fn new(reporter: Arc<dyn Reporter>, secrets: Arc<Secrets>) -> Self {
        Self { reporter, secrets }
    }

    pub(crate) fn send(&self, notice: Notice) {
        let mut notice = notice.0.into();
        self.secrets.redact_value(&mut notice);
        self.reporter.notice(notice);
    }

    pub(crate) fn reporter(&self) -> Arc<dyn Reporter> {
        Arc::clone(&self.reporter)
    }

    pub(crate) fn progress(&self, gauge: Gauge) -> Progress {
        Progress::new(self.reporter.progress_line(gauge))
    }
}
