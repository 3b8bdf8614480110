//! The manual's pages as their tests read them: code blocks, transcripts, links and anchors.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// The pages that build a project step by step. The tests of `cargo-agent-cli` follow them.
pub const WALKTHROUGHS: [&str; 10] = [
    "README.md",
    "docs/tutorial.md",
    "docs/how-to/adopt-from-clap.md",
    "docs/how-to/correct-an-import.md",
    "docs/how-to/restrict-an-agent.md",
    "docs/how-to/set-a-default-project.md",
    "docs/how-to/shape-a-table.md",
    "docs/how-to/sign-requests.md",
    "docs/how-to/use-chrono-and-uuid.md",
    "docs/how-to/wrap-an-awkward-api.md",
];

/// The checkout.
pub fn root() -> PathBuf {
    let kit = Path::new(env!("CARGO_MANIFEST_DIR"));
    kit.ancestors().nth(3).expect("a checkout around the kit").to_owned()
}

/// The path from the [`root`] of each Markdown file there and in the manual.
pub fn pages() -> Vec<String> {
    let mut pages = Vec::new();
    for folder in ["", "docs/", "docs/how-to/"] {
        for entry in fs::read_dir(root().join(folder)).expect("a folder") {
            pages.push(format!("{folder}{}", entry.expect("an entry").file_name().display()));
        }
    }
    pages.retain(|path| path.ends_with(".md"));
    pages.sort();
    pages
}

/// One Markdown file.
#[derive(Debug, Default)]
pub struct Page {
    /// As it was given to [`Page::read`].
    pub path: String,
    /// Its fenced blocks.
    pub blocks: Vec<Block>,
    /// Where its links and images lead.
    pub links: Vec<String>,
    /// The anchors that GitHub gives its headings.
    pub anchors: Vec<String>,
}

/// A fenced block.
#[derive(Debug)]
pub struct Block {
    /// The line of its opening fence.
    pub line_number: usize,
    /// The first word after that fence.
    pub language: String,
    /// The Markdown of the paragraph before it, on one line.
    pub introduction: String,
    /// What it holds.
    pub text: String,
}

/// A `$ ` line of a `console` block, and the lines below it.
#[derive(Debug)]
pub struct Example {
    line_number: usize,
    /// What is typed.
    pub command: String,
    expected: String,
}

impl Page {
    /// Reads the file at a path from the [`root`].
    pub fn read(path: impl AsRef<Path>) -> Self {
        let source = fs::read_to_string(root().join(&path)).expect("a page").replace("\r\n", "\n");
        let mut page = Self { path: path.as_ref().display().to_string(), ..Self::default() };
        let mut paragraph = "";
        // The text since the last heading or block began.
        let mut text = String::new();
        for (event, range) in Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::Paragraph) => paragraph = &source[range],
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    page.blocks.push(Block {
                        line_number: source[..range.start].matches('\n').count() + 1,
                        language: language(&kind).to_owned(),
                        introduction: std::mem::take(&mut paragraph).replace('\n', " "),
                        text: String::new(),
                    });
                }
                Event::Text(piece) | Event::Code(piece) => text.push_str(&piece),
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&text),
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.last_mut().expect("an open block").text.clone_from(&text);
                }
                _ => {}
            }
        }
        page
    }

    fn add_anchor(&mut self, heading: &str) {
        let mut plain = heading.to_lowercase().replace(' ', "-");
        plain.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
        let mut anchor = plain.clone();
        let mut repeats = 0;
        while self.anchors.contains(&anchor) {
            repeats += 1;
            anchor = format!("{plain}-{repeats}");
        }
        self.anchors.push(anchor);
    }
}

fn language<'a>(kind: &'a CodeBlockKind<'_>) -> &'a str {
    match kind {
        CodeBlockKind::Fenced(info) => info.split(',').next().unwrap_or_default(),
        CodeBlockKind::Indented => "",
    }
}

impl Block {
    /// Whether it is a transcript of the example CLI, and so no step of a walkthrough.
    pub fn shows_acme(&self) -> bool {
        self.text.starts_with("$ acme ")
    }

    /// The commands of a `console` block.
    pub fn examples(&self) -> Vec<Example> {
        let mut examples = Vec::new();
        for (line_number, line) in (self.line_number + 1..).zip(self.text.lines()) {
            if let Some(command) = line.strip_prefix("$ ") {
                let command = command.to_owned();
                examples.push(Example { line_number, command, expected: String::new() });
            } else {
                let example = examples.last_mut().expect("a block that opens with `$ `");
                example.expected.extend([line, "\n"]);
            }
        }
        examples
    }
}

impl Example {
    /// A report, unless the command printed what the page shows.
    pub fn fault(&self, page: &Page, actual: &str) -> Option<String> {
        let Self { line_number, command, expected } = self;
        if matches(expected.trim_end(), actual.trim_end()) {
            return None;
        }
        Some(format!(
            "{}:{line_number}: $ {command}\n{expected}--- but got ---\n{actual}",
            page.path
        ))
    }
}

/// Whether `text` is `pattern`, in which `…` stands for anything.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('…').unwrap_or(("", rest));
    let Some(text) = text.strip_prefix(start).and_then(|text| text.strip_suffix(end)) else {
        return false;
    };
    middle.split('…').try_fold(text, |text, piece| Some(text.split_once(piece)?.1)).is_some()
}
