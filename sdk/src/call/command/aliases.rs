//! Finds the name that aliases stand for, without building any command.

use super::Registry;
use crate::base::{Error, Result};
use crate::manifest::{join_name, split_name};

impl Registry {
    /// `words` with a real word in place of each alias. A real name always means itself.
    pub(crate) fn real_name(&self, words: &str) -> Result<String> {
        let mut name = String::new();
        for word in words.split(' ') {
            name = join_name(&name, word);
            if let Some(real) = self.aliased(&name)?
                && !self.has(&name)?
            {
                name = real;
            }
        }
        Ok(name)
    }

    /// The name that has the last of `words` as an alias. The others are real.
    pub(super) fn aliased(&self, words: &str) -> Result<Option<String>> {
        let (parent, word) = split_name(words);
        let added = self.aliases.iter().filter(|it| it.word == word).map(|it| &it.name);
        let declared = self.entries().filter(|it| it.aliases.contains(&word)).map(|it| &it.name);
        if let Some(name) = added.chain(declared).find(|name| split_name(name).0 == parent) {
            return Ok(Some(name.clone()));
        }
        let Some(catalog) = &self.catalog else { return Ok(None) };
        catalog.aliased(words).map_err(Error::contract)
    }

    /// The aliases that the builder has added to `name`.
    pub(super) fn added_aliases(&self, name: &str) -> impl Iterator<Item = String> {
        self.aliases.iter().filter(move |it| it.name == name).map(|it| it.word.clone())
    }
}

/// What [`Cli::alias`](crate::Cli::alias) was given.
#[derive(Debug)]
pub(crate) struct Alias {
    pub(crate) name: String,
    pub(crate) word: String,
}
