//! Lays help out: paragraphs, headings and lists of terms, wrapped on a terminal.

use crate::base::text::harmless;
use crate::call::screen::Style;
use crate::host::Host;
use crate::present::look::{Look, pad, width};
use crate::present::wrap;

/// Longer lines are hard to read.
const WIDEST: usize = 120;
const INDENT: usize = 2;
const GAP: usize = 2;

/// A command or an option, and what there is to say about it.
pub(super) struct Term {
    pub(super) label: String,
    pub(super) about: String,
}

impl Term {
    /// Long flags line up, whether or not they have a letter.
    pub(super) fn flag(short: Option<char>, long: &str, about: String) -> Self {
        let short = short.map(|letter| format!("-{letter},")).unwrap_or_default();
        Self { label: format!("{short:3} {long}"), about }
    }

    /// The most that it takes of a page that is not wrapped.
    pub(super) fn most_bytes(&self) -> usize {
        let margins = self.about.lines().count().max(1) * (INDENT + WIDEST * 2 / 5 + GAP);
        self.label.len() + self.about.len() + margins
    }
}

/// All its text is made harmless, since imported documents are not to steer the terminal.
pub(super) struct HelpPage {
    look: Look,
    text: String,
}

impl HelpPage {
    pub(super) fn new(host: &Host) -> Self {
        let mut look = Look::of_stdout(host);
        look.width = look.width.map(|width| width.min(WIDEST));
        Self { look, text: String::new() }
    }

    /// An author's paragraphs, which are filled to the terminal's width.
    pub(super) fn docs(&mut self, docs: &str) {
        if self.look.width.is_some() { self.lines(&reflow(docs)) } else { self.lines(docs) }
    }

    pub(super) fn lines(&mut self, text: &str) {
        if !text.is_empty() {
            self.start_block();
            self.look.hang(&mut self.text, 0, None, &harmless(text));
        }
    }

    /// A label, with its text on the same line.
    pub(super) fn labelled(&mut self, label: &str, text: &str) {
        self.start_block();
        self.look.paint(&mut self.text, Style::Bold, label);
        self.text.push(' ');
        self.look.hang(&mut self.text, width(label) + 1, None, &harmless(text));
    }

    pub(super) fn heading(&mut self, title: &str) {
        self.start_block();
        self.look.paint(&mut self.text, Style::Bold, &format!("{}:", harmless(title)));
        self.text.push('\n');
    }

    /// Text below a heading.
    pub(super) fn indented(&mut self, text: &str) {
        pad(&mut self.text, INDENT);
        self.look.hang(&mut self.text, INDENT, None, &harmless(text));
    }

    /// A remark on the list above it.
    pub(super) fn aside(&mut self, text: &str) {
        self.start_block();
        pad(&mut self.text, INDENT);
        self.look.hang(&mut self.text, INDENT, Some(Style::Dim), text);
    }

    /// A command, which can be copied even if it is wrapped.
    pub(super) fn code(&mut self, line: &str) {
        pad(&mut self.text, INDENT);
        let columns = self.look.width.unwrap_or(usize::MAX);
        self.text += &wrap::command(&harmless(line), INDENT, columns);
        self.text.push('\n');
    }

    /// Lists of terms under their headings, all aligned. An empty list is left out.
    pub(super) fn lists<'a>(&mut self, lists: impl IntoIterator<Item = (&'a str, Vec<Term>)>) {
        let lists: Vec<_> = lists.into_iter().filter(|(_, terms)| !terms.is_empty()).collect();
        // One long label gets a line to itself, and does not squeeze every description.
        let longest = self.look.width.unwrap_or(WIDEST) * 2 / 5;
        let labels = lists.iter().flat_map(|(_, terms)| terms).map(|term| width(&term.label));
        let column = INDENT + labels.filter(|it| *it <= longest).max().unwrap_or(0) + GAP;
        for (title, terms) in &lists {
            self.heading(title);
            for term in terms {
                self.term(term, column);
            }
        }
    }

    fn term(&mut self, term: &Term, column: usize) {
        let label = harmless(&term.label);
        pad(&mut self.text, INDENT);
        self.look.paint(&mut self.text, Style::Accent, &label);
        if term.about.is_empty() {
            return self.text.push('\n');
        }
        let used = INDENT + width(&label);
        if used + GAP <= column {
            pad(&mut self.text, column - used);
        } else {
            self.text.push('\n');
            pad(&mut self.text, column);
        }
        self.look.hang(&mut self.text, column, None, &harmless(&term.about));
    }

    fn start_block(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }

    pub(super) fn finish(self) -> String {
        self.text
    }
}

/// Joins the lines of each paragraph, which were broken for the width of a source file. Lists,
/// tables and code keep theirs.
fn reflow(docs: &str) -> String {
    let mut text = String::new();
    let mut is_in_fence = false;
    let mut is_in_paragraph = false;
    for line in docs.lines() {
        let is_fence = line.starts_with("```");
        is_in_fence ^= is_fence;
        let is_numbered = line.split_once(". ").is_some_and(|(it, _)| it.parse::<u8>().is_ok());
        let markers = [" ", "\t", "- ", "* ", "|", "#", ">", "$ "];
        let is_marked = is_numbered || markers.iter().any(|marker| line.starts_with(marker));
        let is_prose = !(line.is_empty() || is_marked || is_fence || is_in_fence);
        if !text.is_empty() {
            text.push(if is_prose && is_in_paragraph { ' ' } else { '\n' });
        }
        text.push_str(line);
        is_in_paragraph = is_prose;
    }
    text
}
