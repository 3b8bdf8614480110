//! Which page each command is on, under names that any file system and any site keep apart.

use std::collections::HashMap;

use super::text::{inline, link};
use crate::manifest::{Command, Group, Manifest, Surface, split_name};
use crate::text::{Names, kebab};
use crate::usage::FOR_AUTHORS;

/// Leaves room for a number and a temporary name within a file system's 255 bytes.
const LONGEST_STEM: usize = 80;

/// The top level, and then each group that has a listed command at any depth.
pub(super) struct Outline<'a> {
    pub(super) sections: Vec<Section<'a>>,
}

#[derive(Default)]
pub(super) struct Section<'a> {
    /// Empty for the top level.
    pub(super) name: &'a str,
    pub(super) group: Option<&'a Group>,
    pub(super) file: String,
    /// Each with its anchor.
    pub(super) commands: Vec<(&'a Command, String)>,
    /// Places among the outline's sections.
    pub(super) parent: Option<usize>,
    children: Vec<usize>,
    /// Whether any command inside it is not local.
    calls_api: bool,
    anchors: Names,
}

/// A command or a group in a table of contents.
pub(super) struct Entry<'a> {
    name: &'a str,
    summary: &'a str,
    target: String,
    pub(super) is_group: bool,
    pub(super) calls_api: bool,
}

impl<'a> Outline<'a> {
    pub(super) fn of(manifest: &'a Manifest) -> Self {
        let groups: HashMap<_, _> = manifest.groups.iter().map(|it| (&*it.name, it)).collect();
        let mut sections = vec![Section::default()];
        let mut places = HashMap::new();
        let is_for_users = |it: &&Command| !(it.local && FOR_AUTHORS.contains(&it.usual_name()));
        for command in manifest.listed_on(Surface::Cli).filter(is_for_users) {
            let mut place = 0;
            for (end, _) in command.name.match_indices(' ') {
                let name = &command.name[..end];
                let parent = place;
                place = *places.entry(name).or_insert(sections.len());
                if place == sections.len() {
                    let group = groups.get(name).copied();
                    sections.push(Section {
                        name,
                        group,
                        parent: Some(parent),
                        ..Section::default()
                    });
                    sections[parent].children.push(place);
                }
                sections[place].calls_api |= !command.local;
            }
            let section = &mut sections[place];
            // A site makes anchors of the headings too, and none of those has two hyphens in a row.
            let anchor = format!("command--{}", kebab(split_name(&command.name).1));
            section.commands.push((command, section.anchors.claim(&anchor, "-")));
        }

        let mut files = FileNames::default();
        for section in sections.iter_mut().skip(1) {
            section.file = files.claim(section.name);
        }
        sections[0].file = files.claim("top-level");
        Self { sections }
    }

    pub(super) fn commands(&self) -> impl Iterator<Item = &'a Command> {
        self.sections.iter().flat_map(|section| &section.commands).map(|(command, _)| *command)
    }

    /// The groups directly inside `section`, and then its commands.
    pub(super) fn entries(&self, section: &Section<'a>) -> impl Iterator<Item = Entry<'a>> {
        let groups = section.children.iter().map(|place| &self.sections[*place]).map(|it| Entry {
            name: it.name,
            summary: it.group.map_or("", |group| &group.summary),
            target: it.file.clone(),
            is_group: true,
            calls_api: it.calls_api,
        });
        groups.chain(section.commands.iter().map(|(command, anchor)| Entry {
            name: &command.name,
            summary: &command.summary,
            target: format!("{}#{anchor}", section.file),
            is_group: false,
            calls_api: !command.local,
        }))
    }

    /// Where the command with these words is described.
    pub(super) fn target_of(&self, name: &str) -> Option<String> {
        let mut entries = self.sections.iter().flat_map(|section| self.entries(section));
        entries.find(|entry| entry.name == name).map(|entry| entry.target)
    }
}

impl Section<'_> {
    pub(super) fn is_group(&self) -> bool {
        self.parent.is_some()
    }
}

impl Entry<'_> {
    pub(super) fn row(&self) -> [String; 2] {
        [link(self.name, &self.target), inline(self.summary)]
    }
}

/// Names for the pages of one folder. They are in lower case, as many disks ignore case.
pub(super) struct FileNames(Names);

impl Default for FileNames {
    fn default() -> Self {
        // Sites take the first two for the folder's own page. Windows takes the rest for devices.
        let mut names = Names::reserving(["index", "readme", "aux", "con", "nul", "prn"]);
        for digit in 0..=9 {
            for port in ["com", "lpt"] {
                names.claim(&format!("{port}{digit}"), "");
            }
        }
        Self(names)
    }
}

impl FileNames {
    pub(super) fn claim(&mut self, name: &str) -> String {
        let stem = kebab(name);
        self.0.claim(stem.get(..LONGEST_STEM).unwrap_or(&stem), "-") + ".md"
    }
}
