//! Progress bars, which show only to a person at a terminal.
//!
//! They are drawn here and not by indicatif, whose rate estimate links the system's maths library.
//! Loading that costs every run of every command a twentieth of its time.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use agent_cli_codegen::text::one_line;

use super::harmless;
use crate::base::limits::size;
use crate::base::lock;
use crate::call::Context;
use crate::host::Host;

const FRAME: Duration = Duration::from_millis(100);
const BAR_CELLS: u64 = 24;
const CLEAR_LINE: &str = "\r\x1b[2K";

/// A count of work done. Its line is cleared when the last clone is dropped.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    position: Arc<AtomicU64>,
    line: Option<Arc<Line>>,
}

struct Line {
    host: Arc<Host>,
    label: &'static str,
    unit: Unit,
    total: Option<u64>,
    started: Instant,
    drawn_at: Mutex<Option<Instant>>,
}

#[derive(Clone, Copy)]
enum Unit {
    Bytes,
    Count,
}

impl Progress {
    pub(crate) fn bytes(cx: &Context, verb: &'static str, total: Option<u64>) -> Self {
        Self::new(cx, verb, Unit::Bytes, total)
    }

    pub(crate) fn count(cx: &Context, noun: &'static str, total: Option<u64>) -> Self {
        Self::new(cx, noun, Unit::Count, total)
    }

    /// One that only shows what it is [told](Progress::say).
    pub(crate) fn spinner(cx: &Context) -> Self {
        Self::new(cx, "", Unit::Count, None)
    }

    fn new(cx: &Context, label: &'static str, unit: Unit, total: Option<u64>) -> Self {
        let (host, options) = (cx.host(), cx.options());
        let is_person = host.is_process && host.terminal.stderr && options.is_text;
        let is_seen = is_person && !options.debug && host.takes_escapes();
        let line = is_seen.then(|| {
            let (host, started) = (Arc::clone(host), Instant::now());
            Arc::new(Line { host, label, unit, total, started, drawn_at: Mutex::default() })
        });
        Self { position: Arc::default(), line }
    }

    pub(crate) fn advance(&self, amount: u64) {
        let position = self.position.fetch_add(amount, Relaxed) + amount;
        if let Some(line) = &self.line {
            line.draw(|| line.describe(position));
        }
    }

    pub(crate) fn position(&self) -> u64 {
        self.position.load(Relaxed)
    }

    pub(crate) fn say(&self, message: &str) {
        if let Some(line) = &self.line {
            let seconds = line.started.elapsed().as_secs();
            line.draw(|| format!("{} ({seconds} s)", one_line(&harmless(message))));
        }
    }
}

impl Line {
    fn describe(&self, position: u64) -> String {
        let amount = |count: u64| match self.unit {
            Unit::Bytes => size(count),
            Unit::Count => count.to_string(),
        };
        let gauge = match self.total.filter(|total| *total > 0) {
            Some(total) => {
                let full = position.min(total).saturating_mul(BAR_CELLS) / total;
                let bar: String =
                    (0..BAR_CELLS).map(|cell| if cell < full { '█' } else { '░' }).collect();
                format!("{bar} {}/{}", amount(position), amount(total))
            }
            None => amount(position),
        };
        match self.unit {
            Unit::Bytes => {
                let seconds = self.started.elapsed().max(FRAME).as_secs_f64();
                format!("{} {gauge} {}/s", self.label, size((position as f64 / seconds) as u64))
            }
            Unit::Count => format!("{gauge} {}", self.label),
        }
    }

    fn draw(&self, text: impl FnOnce() -> String) {
        let mut drawn_at = lock(&self.drawn_at);
        if drawn_at.is_none_or(|at| at.elapsed() >= FRAME) {
            *drawn_at = Some(Instant::now());
            // A line that wrapped could not be cleared.
            let width = usize::from(console::Term::stderr().size().1).saturating_sub(1);
            self.write(&console::truncate_str(&text(), width, "…"));
        }
    }

    fn write(&self, text: &str) {
        let _only_decoration =
            lock(&self.host.stderr).write_all(format!("{CLEAR_LINE}{text}").as_bytes());
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        if lock(&self.drawn_at).is_some() {
            self.write("");
        }
    }
}

impl std::fmt::Debug for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Progress").field(&self.position()).finish()
    }
}
