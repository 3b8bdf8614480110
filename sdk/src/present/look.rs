//! How much room and colour text has, and how it is measured, cut and wrapped.

use std::borrow::Cow;
use std::fmt::Write;

use console::{measure_text_width, truncate_str};

use crate::call::screen::Style;
use crate::host::Host;

/// Deep indentation on a narrow terminal still leaves this much to wrap in.
const NARROWEST: usize = 20;

#[derive(Clone, Copy)]
pub(crate) struct Look {
    /// `None` where nothing may be cut, wrapped or rounded, as in a pipe.
    pub(crate) width: Option<usize>,
    pub(crate) has_colour: bool,
}

impl Look {
    pub(crate) fn of_stdout(host: &Host) -> Self {
        let has_colour = host.terminal.stdout && host.allows_colour();
        Self { width: host.terminal.width, has_colour }
    }

    /// Appends `text` to `line`, in `style` if colour is welcome.
    pub(crate) fn paint(self, line: &mut String, style: impl Into<Option<Style>>, text: &str) {
        let Some(style) = style.into().filter(|_| self.has_colour) else {
            return line.push_str(text);
        };
        let plain = console::Style::new().force_styling(true);
        let styled = match style {
            Style::Bold => plain.bold(),
            Style::Dim => plain.dim(),
            Style::Accent => plain.cyan(),
            Style::Success => plain.green(),
            Style::Warning => plain.yellow(),
            Style::Failure => plain.red(),
        };
        let _infallible = write!(line, "{}", styled.apply_to(text));
    }

    /// Appends `text` to `page`, whose last line is `indent` columns long, and ends the line. Later
    /// lines start at that column too.
    pub(crate) fn hang(self, page: &mut String, indent: usize, style: Option<Style>, text: &str) {
        let room = self.width.map(|width| width.saturating_sub(indent).max(NARROWEST));
        let mut margin = 0;
        for line in text.split('\n') {
            let mut rest = line.trim_end();
            // The rest of a list item or an indented line goes below its first word.
            let words = rest.trim_start_matches(' ');
            let words = words.strip_prefix("- ").or(words.strip_prefix("* ")).unwrap_or(words);
            let lead = rest.len() - words.len();
            let lead = if lead < NARROWEST / 2 { lead } else { 0 };
            let mut extra = 0;
            loop {
                let end = room.map_or(rest.len(), |room| line_end(rest, room - extra));
                let (shown, later) = rest.split_at(end);
                if !shown.is_empty() {
                    pad(page, margin + extra);
                    self.paint(page, style, shown.trim_end());
                }
                page.push('\n');
                margin = indent;
                extra = lead;
                rest = later.trim_start_matches(' ');
                if rest.is_empty() {
                    break;
                }
            }
        }
    }
}

/// Where to end a line of `room` columns: at a space, or beside a wide character, as scripts
/// without spaces allow. A longer word runs over, so that an ID or a URL can still be copied.
fn line_end(text: &str, room: usize) -> usize {
    let mut end = 0;
    let mut used = 0;
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let starts_wide = !c.is_ascii() && c.is_alphabetic() && width(&c.to_string()) == 2;
        if (c == ' ' || starts_wide) && previous != ' ' {
            used += width(&text[end..at]);
            if used > room {
                return if end == 0 { at } else { end };
            }
            end = at;
        }
        previous = c;
    }
    if end == 0 || used + width(&text[end..]) <= room { text.len() } else { end }
}

/// The columns that `text` takes on a terminal.
pub(crate) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { measure_text_width(text) }
}

pub(crate) fn pad(line: &mut String, columns: usize) {
    line.extend(std::iter::repeat_n(' ', columns));
}

/// At most `room` columns of `text`, ending in `…` if some were cut.
pub(super) fn cut(text: &str, room: usize) -> Cow<'_, str> {
    // An emoji of several characters may be wider than their sum, by which `truncate_str` counts.
    let mut attempts = (1..=room).rev().map(|budget| truncate_str(text, budget, "…"));
    attempts.find(|shown| width(shown) <= room).unwrap_or_default()
}
