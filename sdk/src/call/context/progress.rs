//! A handler's progress.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::Context;
use crate::base::progress::{self, Gauge};
use crate::base::secrets::Secrets;

/// Work that is under way, from [`Context::progress`]. Clones share one count, and it is cleared
/// when the last is dropped.
#[derive(Clone)]
#[must_use = "it is cleared when it is dropped"]
pub struct Progress {
    line: progress::Progress,
    secrets: Arc<Secrets>,
}

impl Context {
    /// Shows that work is under way: as a spinner, and as a bar once it has a total. Where nobody
    /// watches it shows nothing.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # async fn copy(cx: &Context, pages: Vec<Vec<Value>>, total: u64) -> Result<()> {
    /// let progress = cx.progress("Copying documents");
    /// progress.set_total(total);
    /// for page in pages {
    ///     cx.post("/documents").json(&page).send().await?;
    ///     progress.advance(page.len() as u64);
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn progress(&self, label: impl Display) -> Progress {
        let line = self.notices().progress(Gauge::Count { noun: "", total: None });
        let progress = Progress { line, secrets: Arc::clone(&self.0.secrets) };
        progress.set_label(label);
        progress
    }
}

impl Progress {
    /// Says what is being done now.
    pub fn set_label(&self, label: impl Display) {
        self.line.say(&self.secrets.redact(&label.to_string()));
    }

    /// Says how much there is to do in all.
    pub fn set_total(&self, total: u64) {
        self.line.set_total(total);
    }

    /// Counts `amount` more as done.
    pub fn advance(&self, amount: u64) {
        self.line.advance(amount);
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.line, f)
    }
}
