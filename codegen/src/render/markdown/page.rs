//! Puts a page together from blocks.

use super::blocks::blocks;
use super::text;
use crate::render::File;

#[derive(Default)]
pub(super) struct Page(String);

impl Page {
    /// Adds Markdown as it is, unless it is empty.
    pub(super) fn block(&mut self, markdown: &str) {
        if !markdown.is_empty() {
            self.0 += markdown;
            self.0 += "\n\n";
        }
    }

    pub(super) fn heading(&mut self, level: usize, title: &str) {
        self.block(&format!("{} {}", "#".repeat(level), text::plain(title)));
    }

    /// Adds an author's or a document's text.
    pub(super) fn docs(&mut self, docs: &str) {
        self.block(&blocks(docs));
    }

    pub(super) fn list(&mut self, items: &[String]) {
        let lines: Vec<_> = items.iter().map(|item| format!("- {item}")).collect();
        self.block(&lines.join("\n"));
    }

    pub(super) fn table<const N: usize>(
        &mut self,
        titles: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        self.block(&table(titles, rows));
    }

    pub(super) fn finish(self, path: &str) -> File {
        File::new(path, format!("{}\n", self.0.trim_end()))
    }
}

/// Each cell is one line of Markdown. A column with nothing in it is left out, and with no rows the
/// table is empty text.
pub(super) fn table<const N: usize>(
    titles: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    if rows.is_empty() {
        return String::new();
    }
    let is_used = |column: &usize| *column == 0 || rows.iter().any(|row| !row[*column].is_empty());
    let columns: Vec<_> = (0..N).filter(is_used).collect();
    let line = |cells: [&str; N]| {
        // A pipe ends a cell even inside a code span.
        let cells: Vec<_> = columns.iter().map(|it| cells[*it].replace('|', r"\|")).collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines = vec![line(titles), line(["---"; N])];
    lines.extend(rows.iter().map(|row| line(row.each_ref().map(String::as_str))));
    lines.join("\n")
}
