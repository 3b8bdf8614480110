//! Keeps the calls of many records from all giving the same warning.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::base::{Reporter, lock};

/// The framework's notices that are about the command, and so the same for each record.
const WARNINGS: &[&str] =
    &["deprecated", "file_not_sent", "ignored", "more_pages", "own_server", "undeclared_key"];
/// Past this many different ones, a warning is shown each time.
const MOST_REMEMBERED: usize = 100;

/// Passes notices on, and no progress, since the outer call shows its own.
pub(super) struct WarnOnce {
    reporter: Arc<dyn Reporter>,
    shown: Mutex<HashSet<String>>,
}

impl WarnOnce {
    pub(super) fn new(reporter: Arc<dyn Reporter>) -> Self {
        Self { reporter, shown: Mutex::default() }
    }
}

impl Reporter for WarnOnce {
    fn notice(&self, notice: Value) {
        if WARNINGS.iter().any(|kind| notice["type"] == *kind) {
            let text = notice.to_string();
            let mut shown = lock(&self.shown);
            if shown.contains(&text) {
                return;
            }
            if shown.len() < MOST_REMEMBERED {
                shown.insert(text);
            }
        }
        self.reporter.notice(notice);
    }
}

pub(super) struct Silent;

impl Reporter for Silent {
    fn notice(&self, _: Value) {}
}
