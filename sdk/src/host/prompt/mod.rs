//! Questions for the person at the terminal.
//!
//! A question blocks its call, and a signal ends it with that signal's error. Each gives `None` if
//! the input ends first, as it does at Ctrl-D.
//!
//! They are built on console's keys and not on dialoguer or inquire, which cannot be answered
//! through a [`Host`]'s streams, nor be left when a signal comes.

mod field;
mod keyboard;
mod keys;
mod lines;

use agent_cli_codegen::text::one_line;

use super::Host;
use crate::base::text::harmless;
use crate::base::{Result, blocking};

/// What stays on the screen in place of a secret, whatever its length.
const MASK: &str = "********";

/// Whether what is typed is shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Echo {
    Shown,
    Hidden,
}

/// One line of a menu.
pub(crate) struct Choice {
    label: String,
    description: String,
}

impl Choice {
    pub(crate) fn new(label: &str, description: &str) -> Self {
        Self { label: printable(label), description: printable(description) }
    }

    fn row(&self) -> String {
        if self.description.is_empty() {
            return self.label.clone();
        }
        format!("{}: {}", self.label, self.description)
    }
}

impl Host {
    /// Asks for a line of text.
    pub(crate) fn ask(&self, question: &str, echo: Echo) -> Result<Option<String>> {
        let question = punctuated(question);
        self.asking(|| {
            if self.reads_keys() {
                keys::text(self, &question, echo)
            } else {
                lines::text(self, &question, echo)
            }
        })
    }

    /// Asks until the answer is yes or no. An empty one is no.
    pub(crate) fn ask_yes_or_no(&self, question: &str) -> Result<Option<bool>> {
        let question = format!("{} [y/N]", punctuated(question));
        while let Some(answer) = self.ask(&question, Echo::Shown)? {
            match answer.trim().to_lowercase().as_str() {
                "y" | "yes" => return Ok(Some(true)),
                "" | "n" | "no" => return Ok(Some(false)),
                _ => self.refuse_answer("Answer y or n"),
            }
        }
        Ok(None)
    }

    /// Asks for one of `choices`, and gives its index. `default` is the one that Enter takes.
    pub(crate) fn ask_choice(
        &self,
        question: &str,
        choices: &[Choice],
        default: Option<usize>,
    ) -> Result<Option<usize>> {
        let question = punctuated(question);
        self.asking(|| {
            if self.reads_keys() {
                keys::choice(self, &question, choices, default.unwrap_or(0))
            } else {
                lines::choice(self, &question, choices, default)
            }
        })
    }

    /// Says why a question is about to be asked again.
    pub(crate) fn refuse_answer(&self, complaint: &str) {
        let text = format!("✗ {}", printable(complaint));
        self.write_stderr(&format!("{}\n", self.prompt_style().red().apply_to(text)));
    }

    fn asking<T>(&self, ask: impl FnOnce() -> Result<T>) -> Result<T> {
        // Or a signal would end the process with the terminal's echo off.
        self.signals.catch();
        let _paused = self.pause_status();
        blocking(ask)
    }

    /// Whether a question can be redrawn at each key. If not, it is answered by whole lines.
    fn reads_keys(&self) -> bool {
        self.is_process && self.terminal.stderr && self.takes_escapes()
    }

    fn prompt_style(&self) -> console::Style {
        console::Style::new().force_styling(self.reads_keys() && self.allows_colour())
    }
}

/// A question may quote a server, and is drawn on the assumption that it has one line.
fn printable(text: &str) -> String {
    one_line(&harmless(text))
}

fn punctuated(question: &str) -> String {
    let question = printable(question);
    if question.ends_with(['?', ':', ']']) { question } else { question + ":" }
}
