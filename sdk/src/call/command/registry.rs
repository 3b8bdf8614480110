//! The commands of a CLI, by name. Nothing is built for one until it is asked for.

use std::collections::{BTreeSet, HashSet};

use agent_cli_codegen::Catalog;

use super::list::Entry;
use super::{Alias, Commands, Definition, Found, Loaded, Role, Schemas};
use crate::base::{Error, Result};
use crate::manifest::{self, Group, Manifest, RESERVED_WORDS, YIELDING_PREFIX};

pub(crate) type ReadCatalog = fn(&Catalog) -> Result<Manifest, agent_cli_codegen::Error>;

/// Commands as types, and commands as data. Of two with one name, the author's type wins, and
/// then the built-in, unless that has [given way](Registry::give_way).
#[derive(Debug, Default)]
pub(crate) struct Registry {
    pub(crate) commands: Commands,
    /// Those of the framework and of plugins, which an author can drop or rename.
    pub(crate) builtins: Commands,
    pub(crate) catalog: Option<Catalog>,
    pub(crate) aliases: Vec<Alias>,
}

impl Registry {
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.commands.entries.iter().chain(&self.builtins.entries)
    }

    /// An author's group with the name of a built-in one adds to it.
    fn groups(&self) -> impl Iterator<Item = &Group> {
        let is_own = |group: &Group| self.commands.groups.iter().any(|own| own.name == group.name);
        self.commands.groups.iter().chain(self.builtins.groups.iter().filter(move |it| !is_own(it)))
    }

    /// What `words` stand for, any of which may be an alias. It comes under its real name.
    pub(crate) fn find(&self, words: &str) -> Result<Option<Found>> {
        let mut found = self.find_by_name(words)?;
        if found.is_none() {
            found = self.find_by_name(&self.real_name(words)?)?;
        }
        match &mut found {
            Some(Found::Command(loaded)) => {
                let command = &mut loaded.definition.command;
                command.aliases.extend(self.added_aliases(&command.name));
            }
            Some(Found::Group(group)) => group.aliases.extend(self.added_aliases(&group.name)),
            None => {}
        }
        Ok(found)
    }

    /// Whether a command or a group has this real name.
    pub(crate) fn has(&self, name: &str) -> Result<bool> {
        Ok(self.commands.has(name) || self.builtins.has(name) || self.is_in_catalog(name)?)
    }

    fn is_in_catalog(&self, name: &str) -> Result<bool> {
        let Some(catalog) = &self.catalog else { return Ok(false) };
        let is_group = catalog.group(name).map_err(Error::contract)?.is_some();
        Ok(is_group || catalog.command(name).map_err(Error::contract)?.is_some())
    }

    fn find_by_name(&self, name: &str) -> Result<Option<Found>> {
        if let Some(found) = self.commands.find(name).or_else(|| self.builtins.find(name)) {
            return Ok(Some(found));
        }
        let Some(catalog) = &self.catalog else { return Ok(None) };
        let Some(command) = catalog.command(name).map_err(Error::contract)? else {
            return Ok(catalog.group(name).map_err(Error::contract)?.map(Found::Group));
        };
        let inputs = command.params.iter().map(|param| &param.schema);
        let results = command.results().filter(|_| command.secrets.is_some());
        let types = catalog.types(inputs.chain(results)).map_err(Error::contract)?;
        let definition = Definition { command, ..Definition::default() };
        Ok(Some(Found::Command(Box::new(Loaded {
            definition,
            types,
            owner: None,
            role: Role::Call,
        }))))
    }

    /// Renames each of the framework's built-ins whose word is not reserved, if the author or the
    /// catalog has that word. So a built-in that a release adds never takes a command's place.
    pub(crate) fn give_way(&mut self) {
        self.give_way_to(|_| false);
    }

    /// The same, also for the words that a plugin or a rename is about to claim.
    pub(crate) fn give_way_to(&mut self, is_claimed: impl Fn(&str) -> bool) {
        let own = self
            .builtins
            .entries
            .iter()
            .filter(|it| it.owner.is_none() && it.renamed_from.is_none());
        let first_words = own.filter_map(|entry| entry.name.split(' ').next());
        let is_taken = |word: &str| {
            self.commands.has(word)
                || self.is_in_catalog(word).unwrap_or(false)
                || matches!(self.aliased(word), Ok(Some(_)))
        };
        // No CLI has `api` unasked, so a rename may have given that word away.
        let yields = |word: &str| word == "api" || !RESERVED_WORDS.contains(&word);
        let words: BTreeSet<_> = first_words.filter(|word| yields(word)).collect();
        let taken = words.into_iter().filter(|word| is_claimed(word) || is_taken(word));
        for word in taken.map(str::to_owned).collect::<Vec<_>>() {
            self.builtins.rename(&word, Some(&format!("{YIELDING_PREFIX}{word}")));
        }
    }

    pub(crate) fn add_from_plugin(&mut self, commands: Commands, plugin: usize) {
        self.give_way_to(|word| commands.has(word));
        self.builtins.append(commands, Some(plugin));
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

    /// Whether the command `name` is that built-in, and no command of the author's in its place.
    pub(crate) fn is_builtin(&self, name: &str, usual: &str) -> bool {
        self.builtin(usual) == Some(name) && !self.commands.has_command(name)
    }

    /// Whether the framework wrote the command `name`, and neither the author nor their plugin.
    pub(crate) fn is_from_framework(&self, name: &str) -> bool {
        let is_auth = self.usual_word(name) == Some("auth");
        let is_it = |entry: &Entry| entry.name == name && (entry.owner.is_none() || is_auth);
        self.builtins.entries.iter().any(is_it) && !self.commands.has_command(name)
    }

    /// The first word that the built-ins at or below `name` have unless they are renamed.
    pub(crate) fn usual_word(&self, name: &str) -> Option<&str> {
        let entry = self.builtins.entries.iter().find(|it| manifest::is_within(&it.name, name))?;
        entry.renamed_from.as_ref().unwrap_or(&entry.name).split(' ').next()
    }

    /// The catalog's commands that cannot be called, because a built-in has their name.
    pub(crate) fn hidden_by_builtins(&self) -> Vec<&str> {
        let is_in_catalog = |name: &&str| {
            self.catalog.as_ref().is_some_and(|it| matches!(it.command(name), Ok(Some(_))))
        };
        self.builtins.entries.iter().map(|it| it.name.as_str()).filter(is_in_catalog).collect()
    }

    /// What help lists directly inside `parent`, in outline.
    pub(crate) fn children(&self, parent: &str) -> Result<Vec<Group>> {
        let mut children = self.commands.children(parent);
        if let Some(catalog) = &self.catalog {
            let data = catalog.children(parent).map_err(Error::contract)?;
            // A struct that is not listed still takes the place of its namesake.
            children.extend(data.into_iter().filter(|it| !self.commands.has_command(&it.name)));
        }
        children.append(&mut self.builtins.children(parent));
        let mut seen = HashSet::new();
        children.retain(|child| seen.insert(child.name.clone()));
        for child in &mut children {
            child.aliases.extend(self.added_aliases(&child.name));
        }
        Ok(children)
    }

    /// Fills `manifest` with every command, and with as much of the catalog as `read` gives.
    pub(crate) fn describe(&self, manifest: &mut Manifest, read: ReadCatalog) -> Result<()> {
        let mut schemas = Schemas::new();
        let typed = self.entries().map(|entry| entry.definition(&mut schemas).command);
        let mut commands: Vec<manifest::Command> = typed.collect();
        manifest.types = schemas.into_types(commands.iter_mut());
        manifest.groups = self.groups().cloned().collect();
        if let Some(catalog) = &self.catalog {
            let mut data = read(catalog).map_err(Error::contract)?;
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
        for command in &mut commands {
            command.aliases.extend(self.added_aliases(&command.name));
        }
        for group in &mut manifest.groups {
            group.aliases.extend(self.added_aliases(&group.name));
        }
        manifest.commands = commands;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{command, commands};

    /// Stands for a built-in of a later release.
    #[command(get = "/built-in")]
    struct Batch;

    #[test]
    fn a_new_built_in_gives_way_to_a_catalog_command_with_its_name() {
        let mut manifest = Manifest::new("shop", "1.0.0");
        manifest.commands.push(manifest::Command::new("batch"));
        let catalog = Some(Catalog::from(&manifest));
        let mut registry = Registry { builtins: commands![Batch], catalog, ..Registry::default() };
        registry.give_way();

        let is_built_in = |name| registry.load(name).unwrap().unwrap().definition.typed.is_some();
        assert!(!is_built_in("batch"));
        assert!(is_built_in("cli-batch"));
        assert_eq!(registry.builtin("batch"), Some("cli-batch"));
    }

    /// Run many jobs.
    #[command(post = "/jobs", alias = "batch")]
    struct Bulk;

    #[test]
    fn a_new_built_in_gives_way_to_an_alias() {
        let mut registry = Registry {
            builtins: commands![Batch],
            commands: commands![Bulk],
            ..Registry::default()
        };
        registry.give_way();

        assert_eq!(registry.real_name("batch").unwrap(), "bulk");
        assert_eq!(registry.builtin("batch"), Some("cli-batch"));
    }
}
