//! Progress bars, which show only to a person at a terminal.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::harmless;
use crate::Context;

/// A count of work done. Its bar is cleared when the last clone is dropped.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    position: Arc<AtomicU64>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn bytes(cx: &Context, verb: &str, total: Option<u64>) -> Self {
        let gauge = if total.is_some() { "{wide_bar} {bytes}/{total_bytes}" } else { "{bytes}" };
        Self::new(cx, &format!("{verb} {gauge} {{bytes_per_sec}}"), total)
    }

    pub(crate) fn count(cx: &Context, noun: &str, total: Option<u64>) -> Self {
        let gauge =
            if total.is_some() { "{wide_bar} {pos}/{len}" } else { "{spinner} {human_pos}" };
        Self::new(cx, &format!("{gauge} {noun}"), total)
    }

    pub(crate) fn spinner(cx: &Context) -> Self {
        let progress = Self::new(cx, "{spinner} {wide_msg} {elapsed}", None);
        progress.bar.iter().for_each(|bar| bar.enable_steady_tick(Duration::from_millis(100)));
        progress
    }

    fn new(cx: &Context, template: &str, total: Option<u64>) -> Self {
        let (host, options) = (cx.host(), cx.options());
        let is_seen = host.is_process && host.terminal.stderr && options.is_text && !options.debug;
        let style = is_seen.then(|| ProgressStyle::with_template(template).ok()).flatten();
        let bar = style.map(|style| {
            total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style)
        });
        Self { position: Arc::default(), bar }
    }

    pub(crate) fn advance(&self, amount: u64) {
        self.position.fetch_add(amount, Relaxed);
        self.bar.iter().for_each(|bar| bar.inc(amount));
    }

    pub(crate) fn position(&self) -> u64 {
        self.position.load(Relaxed)
    }

    pub(crate) fn say(&self, message: &str) {
        self.bar.iter().for_each(|bar| bar.set_message(harmless(message).into_owned()));
    }
}
