//! Further words for commands and groups.

use std::collections::HashMap;

use super::{Manifest, join_name, split_name};
use crate::text::kebab;

impl Manifest {
    /// Each alias as whole words, with the name that it stands for: `("orders ls", "orders list")`.
    pub(crate) fn aliases(&self) -> impl Iterator<Item = (String, &str)> {
        self.names_with_aliases().flat_map(|(name, aliases)| {
            aliases.iter().map(move |word| (join_name(split_name(name).0, word), name))
        })
    }

    /// A sentence for each alias that cannot work.
    #[doc(hidden)]
    pub fn alias_mistakes(&self) -> Vec<String> {
        let mut owners: HashMap<_, _> =
            self.names_with_aliases().map(|(name, _)| (name.to_owned(), name)).collect();
        let mut mistakes = Vec::new();
        for (name, aliases) in self.names_with_aliases() {
            for word in aliases {
                let words = join_name(split_name(name).0, word);
                let owner = *owners.entry(words.clone()).or_insert(name);
                let subject = format!("the alias `{word}` of `{name}`");
                if kebab(word) != *word {
                    mistakes.push(format!("{subject} should be written `{}`", kebab(word)));
                } else if word == "help" {
                    mistakes.push(format!("{subject} is taken by the help"));
                } else if owner != name || words == name {
                    mistakes.push(format!("{subject} is taken by `{owner}`"));
                }
            }
        }
        mistakes
    }

    fn names_with_aliases(&self) -> impl Iterator<Item = (&str, &[String])> {
        let groups = self.groups.iter().map(|it| (it.name.as_str(), it.aliases.as_slice()));
        groups.chain(self.commands.iter().map(|it| (it.name.as_str(), it.aliases.as_slice())))
    }
}
