//! Recognises the operations of the previous import, so that they keep their names.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::import::endpoint;
use crate::manifest::{Command, Manifest};
use crate::text::replace_placeholders;

/// What makes two operations the same one, from the surest sign to the least sure.
const SIGNS: [fn(&Command) -> Option<String>; 4] = [
    |it| Some(format!("{}\n{:?}\n{}", endpoint(it), it.operation, it.summary)),
    |it| Some(format!("{}\n{:?}", endpoint(it), it.operation)),
    |it| it.operation.clone(),
    // Renaming a placeholder does not make another operation.
    |it| Some(replace_placeholders(&endpoint(it), "{}")),
];

/// The commands of the previous import, by each of the [`SIGNS`].
#[derive(Default)]
pub(in crate::import) struct Previous<'a>([HashMap<String, Vec<&'a Command>>; SIGNS.len()]);

impl<'a> Previous<'a> {
    pub(in crate::import) fn new(manifest: &'a Manifest) -> Self {
        let mut previous = Self::default();
        for command in &manifest.commands {
            for (index, sign) in previous.0.iter_mut().zip(SIGNS) {
                if let Some(key) = sign(command) {
                    index.entry(key).or_default().push(command);
                }
            }
        }
        previous
    }

    /// The one earlier command that `command` could be.
    pub(in crate::import) fn find(&self, command: &Command) -> Option<&'a Command> {
        let mut signs = self.0.iter().zip(SIGNS).filter(|(index, _)| !index.is_empty());
        signs.find_map(|(index, sign)| match index.get(&sign(command)?)?[..] {
            [only] => Some(only),
            _ => None,
        })
    }

    /// The earlier command of each of `commands`. None is given twice.
    pub(super) fn pair_with(&self, commands: Vec<&Command>) -> Vec<Option<&'a Command>> {
        let mut pairs = vec![None; commands.len()];
        let mut given = HashSet::new();
        for (sureness, (index, sign)) in self.0.iter().zip(SIGNS).enumerate() {
            let mut free = HashMap::<&str, VecDeque<&Command>>::new();
            for (key, earlier) in index {
                let left = earlier.iter().copied().filter(|it| !given.contains(&it.name));
                free.insert(key, left.collect());
            }
            for (pair, command) in
                pairs.iter_mut().zip(&commands).filter(|(pair, _)| pair.is_none())
            {
                let left = sign(command).and_then(|key| free.get_mut(key.as_str()));
                // Several that share a lesser sign are not told apart by it.
                *pair =
                    left.filter(|it| sureness == 0 || it.len() == 1).and_then(VecDeque::pop_front);
                given.extend(pair.map(|earlier| &earlier.name));
            }
        }
        pairs
    }
}
