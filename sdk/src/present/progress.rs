//! A progress bar on a terminal.
//!
//! It is drawn here and not by indicatif, whose rate estimate links the system's maths library.
//! Loading that costs every run of every command a twentieth of its time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use agent_cli_codegen::text::one_line;

use crate::base::limits::size;
use crate::base::lock;
use crate::base::progress::{Gauge, ProgressLine};
use crate::base::text::harmless;
use crate::host::Host;

const FRAME: Duration = Duration::from_millis(100);
const BAR_CELLS: u64 = 24;
const CLEAR_LINE: &str = "\r\x1b[2K";

pub(super) struct Line {
    host: Host,
    gauge: Gauge,
    started: Instant,
    drawn_at: Mutex<Option<Instant>>,
}

impl Line {
    pub(super) fn new(host: Host, gauge: Gauge) -> Self {
        Self { host, gauge, started: Instant::now(), drawn_at: Mutex::default() }
    }

    fn draw(&self, text: impl FnOnce() -> String) {
        let mut drawn_at = lock(&self.drawn_at);
        if drawn_at.is_none_or(|at| at.elapsed() >= FRAME) {
            *drawn_at = Some(Instant::now());
            // A line that wrapped could not be cleared.
            let width = usize::from(console::Term::stderr().size().1).saturating_sub(1);
            let text = console::truncate_str(&text(), width, "…").into_owned();
            self.host.write_stderr(&format!("{CLEAR_LINE}{text}"));
        }
    }
}

impl ProgressLine for Line {
    fn show_position(&self, position: u64) {
        self.draw(|| match self.gauge {
            Gauge::Bytes { verb, total } => {
                let seconds = self.started.elapsed().max(FRAME).as_secs_f64();
                let rate = size((position as f64 / seconds) as u64);
                format!("{verb} {} {rate}/s", bar(position, total, size))
            }
            Gauge::Count { noun, total } => {
                format!("{} {noun}", bar(position, total, |count| count.to_string()))
            }
            Gauge::Status => position.to_string(),
        });
    }

    fn show_status(&self, status: &str) {
        let seconds = self.started.elapsed().as_secs();
        self.draw(|| format!("{} ({seconds} s)", one_line(&harmless(status))));
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        if lock(&self.drawn_at).is_some() {
            self.host.write_stderr(CLEAR_LINE);
        }
    }
}

/// Without a total, only the amount.
fn bar(position: u64, total: Option<u64>, amount: fn(u64) -> String) -> String {
    let Some(total) = total.filter(|total| *total > 0) else { return amount(position) };
    let full = position.min(total).saturating_mul(BAR_CELLS) / total;
    let cells: String = (0..BAR_CELLS).map(|cell| if cell < full { '█' } else { '░' }).collect();
    format!("{cells} {}/{}", amount(position), amount(total))
}
