//! A line of text that is being typed.

use console::{Key, measure_text_width};

use super::Echo;

const CTRL_U: char = '\x15';
const CTRL_W: char = '\x17';

#[derive(Default)]
pub(super) struct Field {
    before_cursor: Vec<char>,
    /// Backwards, so that the nearest is the last here too.
    after_cursor: Vec<char>,
}

impl Field {
    pub(super) fn text(&self) -> String {
        self.before_cursor.iter().chain(self.after_cursor.iter().rev()).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.before_cursor.is_empty() && self.after_cursor.is_empty()
    }

    pub(super) fn press(&mut self, key: &Key) {
        let Self { before_cursor: before, after_cursor: after } = self;
        match key {
            Key::Char(CTRL_U) => before.clear(),
            Key::Char(CTRL_W) => {
                while before.pop_if(|c| c.is_whitespace()).is_some() {}
                while before.pop_if(|c| !c.is_whitespace()).is_some() {}
            }
            Key::Char(c) if !c.is_control() => before.push(*c),
            Key::Backspace => drop(before.pop()),
            Key::Del => drop(after.pop()),
            Key::ArrowLeft => after.extend(before.pop()),
            Key::ArrowRight => before.extend(after.pop()),
            Key::Home => after.extend(before.drain(..).rev()),
            Key::End => before.extend(after.drain(..).rev()),
            _ => {}
        }
    }

    /// What fits in `columns`: the text before the cursor, and the text after it.
    pub(super) fn window(&self, columns: usize, echo: Echo) -> (String, String) {
        let mut left = columns;
        let before = nearest(&self.before_cursor, &mut left, echo);
        let after = nearest(&self.after_cursor, &mut left, echo);
        (before.into_iter().rev().collect(), after.into_iter().collect())
    }
}

/// As many as fit in the columns that are `left`, from the cursor outwards.
fn nearest(side: &[char], left: &mut usize, echo: Echo) -> Vec<char> {
    let mut shown = Vec::new();
    for &typed in side.iter().rev() {
        let c = if echo == Echo::Hidden { '*' } else { typed };
        let width = measure_text_width(c.encode_utf8(&mut [0; 4]));
        let Some(rest) = left.checked_sub(width) else { break };
        *left = rest;
        shown.push(c);
    }
    shown
}
