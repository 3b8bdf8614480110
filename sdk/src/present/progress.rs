//! Progress on a terminal: one line for all the work that is under way.
//!
//! It is drawn here and not by indicatif, whose rate estimate links the system's maths library.
//! Loading that costs every run of every command a twentieth of its time.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use agent_cli_codegen::text::one_line;
use console::{measure_text_width, truncate_str};

use super::text::style;
use crate::base::limits::size;
use crate::base::lock;
use crate::base::progress::{Gauge, ProgressLine};
use crate::base::text::harmless;
use crate::host::Host;

/// Work that ends within one frame is never shown.
const FRAME: Duration = Duration::from_millis(100);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
const WIDEST_BAR: usize = 24;
const NARROWEST_BAR: usize = 8;
/// For the spinner and its space, and for the `^C` that a terminal adds.
const RESERVED_COLUMNS: usize = 5;

/// The work under way. A thread draws it, so that it moves while a call waits or blocks.
pub(super) struct Board {
    host: Host,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By the order in which they began.
    entries: BTreeMap<usize, Entry>,
    begun: usize,
    has_thread: bool,
}

struct Entry {
    gauge: Gauge,
    started: Instant,
    position: u64,
    total: Option<u64>,
    status: String,
    /// Whether it has reported anything.
    is_shown: bool,
}

struct Line {
    board: Arc<Board>,
    number: usize,
}

impl Board {
    pub(super) fn new(host: Host) -> Arc<Self> {
        Arc::new(Self { host, state: Mutex::default() })
    }

    pub(super) fn line(self: &Arc<Self>, gauge: Gauge) -> Arc<dyn ProgressLine> {
        let total = match gauge {
            Gauge::Bytes { total, .. } | Gauge::Count { total, .. } => total,
            Gauge::Status => None,
        };
        let entry = Entry {
            gauge,
            started: Instant::now(),
            position: 0,
            total,
            status: String::new(),
            is_shown: false,
        };
        let mut state = lock(&self.state);
        state.begun += 1;
        let number = state.begun;
        state.entries.insert(number, entry);
        Arc::new(Line { board: Arc::clone(self), number })
    }

    fn draw_until_idle(&self) {
        let cyan = style(&self.host, true).cyan();
        for spinner in SPINNER.iter().cycle() {
            std::thread::sleep(FRAME);
            // Locked while it is drawn, so that no frame follows the clearing of the line.
            let mut state = lock(&self.state);
            let columns = usize::from(console::Term::stderr().size().1);
            let Some(text) = state.text(columns.saturating_sub(RESERVED_COLUMNS)) else {
                state.has_thread = false;
                return;
            };
            self.host.show_status(&format!("{} {text}", cyan.apply_to(spinner)));
        }
    }
}

impl State {
    /// The outermost work, and then as much as fits of the innermost.
    fn text(&self, columns: usize) -> Option<String> {
        let mut shown = self.entries.values().filter(|entry| entry.is_shown);
        let mut text = shown.next()?.text(columns);
        let left = columns.saturating_sub(measure_text_width(&text) + 3);
        if let Some(inner) = shown.next_back().filter(|_| left >= NARROWEST_BAR) {
            text += &format!(" · {}", inner.text(left));
        }
        Some(text)
    }
}

impl Entry {
    /// Where the columns are few the bar gives way first, then the label, and last the figures.
    fn text(&self, columns: usize) -> String {
        let label = match self.gauge {
            Gauge::Bytes { verb, .. } => verb,
            Gauge::Count { .. } | Gauge::Status => &self.status,
        };
        let figures = self.figures();
        // The seconds that stand in for a count matter less than the label.
        let kept = if self.is_counted() { measure_text_width(&figures) + 1 } else { 0 };
        let left = columns.saturating_sub(kept);
        let label = truncate_str(label, left, "…");
        let bar = self.bar(left.saturating_sub(measure_text_width(&label) + 1));
        let text = one_line(&format!("{label} {bar} {figures}"));
        truncate_str(&text, columns, "…").into_owned()
    }

    fn is_counted(&self) -> bool {
        self.position > 0 || self.total.is_some()
    }

    fn figures(&self) -> String {
        let amounts = |amount: fn(u64) -> String| match self.total {
            Some(total) => format!("{}/{}", amount(self.position), amount(total)),
            None => amount(self.position),
        };
        let elapsed = self.started.elapsed();
        match self.gauge {
            Gauge::Bytes { .. } => {
                let rate = self.position as f64 / elapsed.max(FRAME).as_secs_f64();
                format!("{} {}/s", amounts(size), size(rate as u64))
            }
            Gauge::Count { noun, .. } if self.is_counted() => {
                format!("{} {noun}", amounts(|count| count.to_string())).trim_end().to_owned()
            }
            Gauge::Count { .. } | Gauge::Status => match elapsed.as_secs() {
                0 => String::new(),
                seconds => format!("({seconds} s)"),
            },
        }
    }

    fn bar(&self, columns: usize) -> String {
        let Some(total) = self.total.filter(|total| *total > 0 && columns >= NARROWEST_BAR) else {
            return String::new();
        };
        let cells = columns.min(WIDEST_BAR) as u128;
        let full = u128::from(self.position) * cells / u128::from(total);
        (0..cells).map(|cell| if cell < full { '█' } else { '░' }).collect()
    }
}

impl Line {
    fn update(&self, change: impl FnOnce(&mut Entry)) {
        let mut state = lock(&self.board.state);
        if let Some(entry) = state.entries.get_mut(&self.number) {
            change(entry);
            entry.is_shown = true;
        }
        if !state.has_thread {
            let board = Arc::clone(&self.board);
            // Without a thread the work goes on unseen.
            state.has_thread =
                std::thread::Builder::new().spawn(move || board.draw_until_idle()).is_ok();
        }
    }
}

impl ProgressLine for Line {
    fn show_position(&self, position: u64) {
        self.update(|entry| entry.position = position);
    }

    fn show_status(&self, status: &str) {
        self.update(|entry| entry.status = one_line(&harmless(status)));
    }

    fn show_total(&self, total: u64) {
        self.update(|entry| entry.total = Some(total));
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        let mut state = lock(&self.board.state);
        state.entries.remove(&self.number);
        if !state.entries.values().any(|entry| entry.is_shown) {
            self.board.host.clear_status();
        }
    }
}
