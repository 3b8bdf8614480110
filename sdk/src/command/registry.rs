//! The commands of a CLI, by name. Nothing is built for one until it is asked for.

use std::collections::HashSet;

use agent_cli_codegen::Catalog;
use agent_cli_codegen::text::split_summary;

use super::{Definition, Schemas};
use crate::manifest::{self, Group, Manifest, is_within, join_name, split_name};
use crate::schema::Types;
use crate::{Error, Result};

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
    entries: Vec<Entry>,
    groups: Vec<Group>,
}

#[derive(Debug)]
struct Entry {
    name: String,
    renamed_from: Option<String>,
    docs: &'static str,
    define: fn(&mut Schemas) -> Definition,
    /// The index of the plugin that added it.
    owner: Option<usize>,
}

impl Commands {
    /// Adds one command.
    pub fn with<C: super::Command>(mut self) -> Self {
        let name = C::NAME.to_owned();
        self.entries.push(Entry {
            name,
            renamed_from: None,
            docs: C::DOCS,
            define: C::define,
            owner: None,
        });
        self
    }

    /// Adds a group that holds `commands`.
    pub fn group(mut self, name: &str, summary: &str, mut commands: Self) -> Self {
        commands.names_mut().for_each(|inner| *inner = join_name(name, inner));
        commands.groups.insert(0, Group { name: name.to_owned(), summary: summary.to_owned() });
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

    fn find(&self, name: &str) -> Option<Found> {
        let command = self.entries.iter().find(|entry| entry.name == name);
        let group = || self.groups.iter().find(|group| group.name == name).cloned();
        command.map(|it| Found::Command(Box::new(it.load()))).or_else(|| group().map(Found::Group))
    }

    fn children(&self, parent: &str) -> Vec<Group> {
        let is_child = |name: &str| split_name(name).0 == parent;
        let groups = self.groups.iter().filter(|group| is_child(&group.name)).cloned();
        let commands = self.entries.iter().filter(|entry| is_child(&entry.name));
        groups
            .chain(commands.map(|it| Group { name: it.name.clone(), summary: it.docs().0 }))
            .collect()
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

    fn definition(&self, schemas: &mut Schemas) -> Definition {
        let mut definition = (self.define)(schemas);
        let command = &mut definition.command;
        command.name = self.name.clone();
        command.renamed_from = self.renamed_from.clone();
        (command.summary, command.description) = self.docs();
        definition
    }

    fn load(&self) -> Loaded {
        let mut schemas = Schemas::new();
        let mut definition = self.definition(&mut schemas);
        let types = schemas.into_types([&mut definition.command].into_iter());
        Loaded { definition, types, owner: self.owner }
    }
}

/// Commands as types, and commands as data. Of two with one name, the author's type wins, and
/// then the built-in.
#[derive(Debug, Default)]
pub(crate) struct Registry {
    pub(crate) commands: Commands,
    /// Those of the framework and of plugins, which an author can drop or rename.
    pub(crate) builtins: Commands,
    pub(crate) catalog: Option<Catalog>,
}

pub(crate) enum Found {
    Command(Box<Loaded>),
    Group(Group),
}

/// One command, ready to run.
pub(crate) struct Loaded {
    pub(crate) definition: Definition,
    /// At least the types of its arguments.
    pub(crate) types: Types,
    pub(crate) owner: Option<usize>,
}

impl Registry {
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.commands.entries.iter().chain(&self.builtins.entries)
    }

    /// An author's group with the name of a built-in one adds to it.
    fn groups(&self) -> impl Iterator<Item = &Group> {
        let is_own = |group: &Group| self.commands.groups.iter().any(|own| own.name == group.name);
        self.commands.groups.iter().chain(self.builtins.groups.iter().filter(move |it| !is_own(it)))
    }

    pub(crate) fn find(&self, name: &str) -> Result<Option<Found>> {
        if let Some(found) = self.commands.find(name).or_else(|| self.builtins.find(name)) {
            return Ok(Some(found));
        }
        let Some(catalog) = &self.catalog else { return Ok(None) };
        let Some(command) = catalog.command(name).map_err(Error::contract)? else {
            return Ok(catalog.group(name).map_err(Error::contract)?.map(Found::Group));
        };
        let inputs = command.params.iter().map(|param| &param.schema);
        let types = catalog.types(inputs).map_err(Error::contract)?;
        let definition = Definition { command, ..Definition::default() };
        Ok(Some(Found::Command(Box::new(Loaded { definition, types, owner: None }))))
    }

    pub(crate) fn load(&self, name: &str) -> Result<Option<Loaded>> {
        Ok(if let Some(Found::Command(loaded)) = self.find(name)? { Some(*loaded) } else { None })
    }

    /// What a built-in is called in this CLI, unless it was dropped.
    pub(crate) fn builtin(&self, name: &str) -> Option<&str> {
        let mut entries = self.builtins.entries.iter();
        let entry = entries.find(|it| it.renamed_from.as_ref().unwrap_or(&it.name) == name)?;
        Some(&entry.name)
    }

    /// The catalog's commands that cannot be called, because a built-in has their name.
    pub(crate) fn hidden_by_builtins(&self) -> Vec<&str> {
        let is_in_catalog = |name: &&str| {
            self.catalog.as_ref().is_some_and(|it| matches!(it.command(name), Ok(Some(_))))
        };
        self.builtins.entries.iter().map(|it| it.name.as_str()).filter(is_in_catalog).collect()
    }

    /// The names and summaries of what is directly inside `parent`.
    pub(crate) fn children(&self, parent: &str) -> Result<Vec<Group>> {
        let mut children = self.commands.children(parent);
        if let Some(catalog) = &self.catalog {
            children.append(&mut catalog.children(parent).map_err(Error::contract)?);
        }
        children.append(&mut self.builtins.children(parent));
        let mut seen = HashSet::new();
        children.retain(|child| seen.insert(child.name.clone()));
        Ok(children)
    }

    /// Fills `manifest` with every command. The named types of commands that are data take long to
    /// read, so they are left out unless `with_types`.
    pub(crate) fn describe(&self, manifest: &mut Manifest, with_types: bool) -> Result<()> {
        let mut schemas = Schemas::new();
        let typed = self.entries().map(|entry| entry.definition(&mut schemas).command);
        let mut commands: Vec<manifest::Command> = typed.collect();
        manifest.types = schemas.into_types(commands.iter_mut());
        manifest.groups = self.groups().cloned().collect();
        if let Some(catalog) = &self.catalog {
            let data = if with_types { catalog.manifest() } else { catalog.outline() };
            let mut data = data.map_err(Error::contract)?;
            data.commands.retain(|it| !commands.iter().any(|typed| typed.name == it.name));
            data.groups.retain(|it| !manifest.groups.iter().any(|typed| typed.name == it.name));
            let typed = std::mem::replace(&mut manifest.types, data.types);
            manifest.types.merge(
                typed,
                "Model",
                commands.iter_mut().flat_map(|it| it.schemas_mut()),
            );
            commands.append(&mut data.commands);
            manifest.groups.append(&mut data.groups);
        }
        manifest.commands = commands;
        Ok(())
    }
}
