//! stderr, whose last line may be a status that makes way for whatever else is written.

use std::io::Write;

use super::Host;
use crate::base::lock;

const CLEAR_LINE: &str = "\r\x1b[2K";

pub(super) struct Stderr {
    writer: Box<dyn Write + Send>,
    shows_status: bool,
    pauses: usize,
    /// Whether stdout has begun a line on the same terminal, which a status would erase.
    pub(super) is_mid_line: bool,
}

impl Stderr {
    pub(super) fn new(writer: impl Write + Send + 'static) -> Self {
        Self { writer: Box::new(writer), shows_status: false, pauses: 0, is_mid_line: false }
    }

    pub(super) fn clear_status(&mut self) {
        if std::mem::take(&mut self.shows_status) {
            self.write(CLEAR_LINE);
        }
    }

    /// If stderr is broken too, the exit code is all that is left.
    fn write(&mut self, text: &str) {
        let written = self.writer.write_all(text.as_bytes());
        let _nowhere_to_report = written.and_then(|()| self.writer.flush());
    }
}

/// No status is shown until this is dropped.
pub(crate) struct StatusPause<'a>(&'a Host);

impl Drop for StatusPause<'_> {
    fn drop(&mut self) {
        lock(&self.0.streams.stderr).pauses -= 1;
    }
}

impl Host {
    pub(crate) fn write_stderr(&self, text: &str) {
        let mut stderr = lock(&self.streams.stderr);
        stderr.clear_status();
        stderr.write(text);
    }

    /// Replaces the status. One that wrapped could not be cleared, so it must fit the terminal.
    pub(crate) fn show_status(&self, status: &str) {
        let mut stderr = lock(&self.streams.stderr);
        if stderr.pauses == 0 && !stderr.is_mid_line {
            stderr.write(&format!("{CLEAR_LINE}{status}"));
            stderr.shows_status = true;
        }
    }

    pub(crate) fn clear_status(&self) {
        lock(&self.streams.stderr).clear_status();
    }

    /// Leaves the terminal to a question, or to another program.
    pub(crate) fn pause_status(&self) -> StatusPause<'_> {
        let mut stderr = lock(&self.streams.stderr);
        stderr.clear_status();
        stderr.pauses += 1;
        StatusPause(self)
    }
}
