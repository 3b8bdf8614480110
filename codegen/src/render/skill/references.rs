//! The files that list a group's commands, each small enough to be read whole.

use askama::Template;

use super::inert::inert;
use super::table::{Section, row};
use crate::Error;
use crate::manifest::Manifest;
use crate::render::File;

const MOST_BYTES: usize = 12_000;

#[derive(Template)]
#[template(path = "skill/group.md", escape = "none")]
struct Reference<'a> {
    cli: &'a str,
    section: &'a Section<'a>,
    /// From 1.
    part: usize,
    parts: usize,
    rows: &'a [String],
}

impl Reference<'_> {
    /// No group has a dot in its name, so a later part never takes another group's file.
    fn file_name(&self, part: usize) -> String {
        let name = &self.section.name;
        if part == 1 { format!("{name}.md") } else { format!("{name}.{part}.md") }
    }

    fn next_file(&self) -> Option<String> {
        (self.part < self.parts).then(|| self.file_name(self.part + 1))
    }

    fn text(&self) -> Result<String, Error> {
        Ok(inert(&File::render("", self)?.text()))
    }
}

/// `references/GROUP.md`, and as many further parts as the group needs.
pub(super) fn references(manifest: &Manifest, section: &Section<'_>) -> Result<Vec<File>, Error> {
    // With numbers as long as any part's can be.
    let count = section.commands.len();
    let empty =
        Reference { cli: manifest.program(), section, part: count, parts: count + 1, rows: &[] };
    let room = MOST_BYTES.saturating_sub(empty.text()?.len());

    let mut parts: Vec<Vec<String>> = Vec::new();
    let mut used = 0;
    for command in &section.commands {
        let row = row(command, &manifest.types);
        let bytes = inert(&row).len() + 1;
        used += bytes;
        match parts.last_mut().filter(|_| used <= room) {
            Some(part) => part.push(row),
            None => {
                parts.push(vec![row]);
                used = bytes;
            }
        }
    }
    let file = |(rows, part): (&Vec<String>, usize)| {
        let reference = Reference { part, parts: parts.len(), rows, ..empty };
        Ok(File::new(format!("references/{}", reference.file_name(part)), reference.text()?))
    };
    parts.iter().zip(1..).map(file).collect()
}
