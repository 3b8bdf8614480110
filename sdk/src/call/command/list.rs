//! The list in which an author or a plugin registers commands.

use agent_cli_codegen::text::split_summary;

use super::{Definition, Loaded, Role, Schemas};
use crate::manifest::{Command, Group, Surface, is_within, join_name, split_name};

/// A list of commands and groups, usually from [`commands!`](crate::commands).
///
/// ```
/// # use agent_cli_sdk::prelude::*;
/// # /// List.
/// # #[command(get = "/orders")] struct List;
/// # /// Create.
/// # #[command(post = "/refunds")] struct Create;
/// // `orders list` and `orders refunds create`
/// let orders = commands![List].group("refunds", "Return money", commands![Create]);
/// let cli = cli!().group("orders", "Work with orders", orders);
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Commands {
    pub(super) entries: Vec<Entry>,
    pub(super) groups: Vec<Group>,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) renamed_from: Option<String>,
    docs: &'static str,
    pub(super) aliases: &'static [&'static str],
    hidden: bool,
    surfaces: &'static [Surface],
    define: fn(&mut Schemas) -> Definition,
    /// The index of the plugin that added it.
    pub(super) owner: Option<usize>,
    role: Role,
}

impl Commands {
    /// Adds one command.
    pub fn with<C: super::Command>(mut self) -> Self {
        let name = C::NAME.to_owned();
        self.entries.push(Entry {
            name,
            renamed_from: None,
            docs: C::DOCS,
            aliases: C::ALIASES,
            hidden: C::HIDDEN,
            surfaces: C::SURFACES,
            define: C::define,
            owner: None,
            role: Role::Call,
        });
        self
    }

    /// Adds a command that runs other calls.
    pub(crate) fn with_role<C: super::Command>(self, role: Role) -> Self {
        let mut commands = self.with::<C>();
        if let Some(added) = commands.entries.last_mut() {
            added.role = role;
        }
        commands
    }

    /// Adds a group that holds `commands`.
    pub fn group(mut self, name: &str, summary: &str, mut commands: Self) -> Self {
        commands.names_mut().for_each(|inner| *inner = join_name(name, inner));
        commands.groups.insert(0, Group::new(name, summary));
        self.append(commands, None);
        self
    }

    pub(crate) fn append(&mut self, other: Self, owner: Option<usize>) {
        self.entries.extend(other.entries.into_iter().map(|entry| Entry { owner, ..entry }));
        for group in other.groups {
            if !self.groups.iter().any(|known| known.name == group.name) {
                self.groups.push(group);
            }
        }
    }

    /// Renames a command or a group, or drops it. Returns whether there was one.
    pub(crate) fn rename(&mut self, from: &str, to: Option<&str>) -> bool {
        let existed = self.names_mut().any(|name| is_within(name, from));
        let Some(to) = to else {
            self.entries.retain(|entry| !is_within(&entry.name, from));
            self.groups.retain(|group| !is_within(&group.name, from));
            return existed;
        };
        for entry in self.entries.iter_mut().filter(|entry| is_within(&entry.name, from)) {
            entry.renamed_from.get_or_insert_with(|| entry.name.clone());
        }
        for name in self.names_mut().filter(|name| is_within(name, from)) {
            name.replace_range(..from.len(), to);
        }
        existed
    }

    pub(super) fn find(&self, name: &str) -> Option<Found> {
        let command = self.entries.iter().find(|entry| entry.name == name);
        let group = || self.groups.iter().find(|group| group.name == name).cloned();
        command.map(|it| Found::Command(Box::new(it.load()))).or_else(|| group().map(Found::Group))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.has_command(name) || self.groups.iter().any(|group| group.name == name)
    }

    pub(super) fn has_command(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name == name)
    }

    /// What help lists directly inside `parent`.
    pub(super) fn children(&self, parent: &str) -> Vec<Group> {
        let is_child = |name: &str| split_name(name).0 == parent;
        let groups = self.groups.iter().filter(|it| is_child(&it.name) && self.lists_group(it));
        let mut children: Vec<_> = groups.cloned().collect();
        for entry in self.entries.iter().filter(|it| is_child(&it.name) && it.is_listed()) {
            let mut child = Group::new(&entry.name, entry.docs().0);
            child.aliases = entry.aliases();
            children.push(child);
        }
        children
    }

    /// A group is left out with its commands. An empty one may describe a group of the catalog.
    fn lists_group(&self, group: &Group) -> bool {
        let mut inside =
            self.entries.iter().filter(|it| is_within(&it.name, &group.name)).peekable();
        inside.peek().is_none() || inside.any(Entry::is_listed)
    }

    fn names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let groups = self.groups.iter_mut().map(|group| &mut group.name);
        self.entries.iter_mut().map(|entry| &mut entry.name).chain(groups)
    }
}

impl Entry {
    /// The summary and the rest of the doc comment.
    fn docs(&self) -> (String, String) {
        let lines = self.docs.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
        split_summary(&lines.collect::<Vec<_>>().join("\n"))
    }

    fn aliases(&self) -> Vec<String> {
        self.aliases.iter().map(|&word| word.to_owned()).collect()
    }

    fn is_listed(&self) -> bool {
        let mut outline = Command::default();
        self.state_surfaces(&mut outline);
        outline.is_listed_on(Surface::Cli)
    }

    fn state_surfaces(&self, command: &mut Command) {
        command.hidden = self.hidden;
        command.surfaces = self.surfaces.to_vec();
    }

    pub(super) fn definition(&self, schemas: &mut Schemas) -> Definition {
        let mut definition = (self.define)(schemas);
        let command = &mut definition.command;
        command.name = self.name.clone();
        command.renamed_from = self.renamed_from.clone();
        command.aliases = self.aliases();
        self.state_surfaces(command);
        (command.summary, command.description) = self.docs();
        definition
    }

    fn load(&self) -> Loaded {
        let mut schemas = Schemas::new();
        let mut definition = self.definition(&mut schemas);
        let types = schemas.into_types([&mut definition.command].into_iter());
        Loaded { definition, types, owner: self.owner, role: self.role }
    }
}

/// What a name stands for.
pub(crate) enum Found {
    Command(Box<Loaded>),
    Group(Group),
}
