//! Gives each operation the first name that it wishes for and that no other has a claim on.

use std::collections::{BTreeMap, HashMap};

use super::settings::selects;
use super::words::words;
use super::{Import, Operation, Settings, endpoint};
use crate::manifest::{Command, Manifest, RESERVED_WORDS, is_within, join_name};
use crate::text::{Names, kebab};

pub(super) struct Wishes {
    /// Empty for a top-level command.
    pub(super) group: String,
    /// Its own word, best first.
    pub(super) words: Vec<String>,
}

impl Wishes {
    /// Its whole name at this rank, or at the last one.
    fn name(&self, rank: usize) -> String {
        let word = self.words.get(rank).or(self.words.last()).map_or("call", String::as_str);
        if self.group.is_empty() {
            top_level(word)
        } else {
            join_name(&top_level(&self.group), word)
        }
    }
}

pub(super) fn top_level(word: &str) -> String {
    if RESERVED_WORDS.contains(&word) { format!("{word}-api") } else { word.to_owned() }
}

/// A name from the settings wins, and then the one from the previous import. The rest do not depend
/// on the order of the document.
pub(super) fn assign(
    mut operations: Vec<Operation>,
    previous: Option<&Manifest>,
    settings: &Settings,
    import: &mut Import,
) -> Vec<Command> {
    operations.sort_by_cached_key(|it| (endpoint(&it.command), it.command.operation.clone()));
    let earlier = previous.map(Earlier::new).unwrap_or_default();
    let kept: Vec<_> = operations.iter().map(|it| earlier.name_of(&it.command)).collect();
    let fresh = negotiate(&operations, &kept);
    let mut commands: Vec<_> = operations
        .into_iter()
        .zip(fresh)
        .map(|(it, name)| Command { name, ..it.command })
        .collect();

    let mut rank: Vec<u8> = kept.iter().map(|name| if name.is_some() { 1 } else { 2 }).collect();
    for (pattern, wanted) in &settings.rename {
        let wanted = wanted.split_whitespace().map(kebab).collect::<Vec<_>>().join(" ");
        let mut is_used = false;
        for (command, rank) in commands.iter_mut().zip(&mut rank) {
            let inside = command
                .name
                .strip_prefix(&format!("{pattern} "))
                .map(|rest| join_name(&wanted, rest));
            if let Some(name) = inside.or_else(|| selects(pattern, command).then(|| wanted.clone()))
            {
                (command.name, *rank) = (name, 0);
            }
            is_used |= is_within(&command.name, &wanted);
        }
        import
            .warnings
            .extend((!is_used).then(|| format!("The rename of `{pattern}` matches no operation")));
    }
    make_unique(&mut commands, &rank);
    commands.sort_by(|a, b| a.name.cmp(&b.name));
    commands
}

/// All who wish for one name move on to their next wish, until no wish can move.
fn negotiate(operations: &[Operation], kept: &[Option<&str>]) -> Vec<String> {
    let mut ranks = vec![0; operations.len()];
    loop {
        let name = |index: usize| {
            kept[index].map_or_else(|| operations[index].wishes.name(ranks[index]), str::to_owned)
        };
        let names: Vec<_> = (0..operations.len()).map(name).collect();
        let mut claims = BTreeMap::<&str, Vec<usize>>::new();
        names
            .iter()
            .enumerate()
            .for_each(|(index, name)| claims.entry(name).or_default().push(index));
        let mut has_moved = false;
        for rivals in claims.values().filter(|rivals| rivals.len() > 1) {
            // The one that is plainly the simplest has the best claim to the short name.
            let depth = |index: &usize| {
                let command = &operations[*index].command;
                (
                    command.operation.as_deref().map(|id| words(id).len()),
                    endpoint(command).matches('/').count(),
                )
            };
            let least = rivals.iter().map(depth).min();
            let has_winner = rivals.iter().filter(|it| Some(depth(it)) == least).count() == 1
                && rivals.iter().all(|it| kept[*it].is_none());
            for &index in rivals
                .iter()
                .filter(|it| kept[**it].is_none() && !(has_winner && Some(depth(it)) == least))
            {
                if ranks[index] + 1 < operations[index].wishes.words.len() {
                    (ranks[index], has_moved) = (ranks[index] + 1, true);
                }
            }
        }
        if !has_moved {
            return names;
        }
    }
}

/// Numbers what still collides, lowest `rank` first. A group's name is taken too.
fn make_unique(commands: &mut [Command], rank: &[u8]) {
    let groups: Vec<String> =
        commands.iter().flat_map(|it| parents(&it.name)).map(str::to_owned).collect();
    let mut names = Names::reserving(groups.iter().map(String::as_str));
    let mut order: Vec<_> = (0..commands.len()).collect();
    order.sort_by_key(|index| rank[*index]);
    for index in order {
        commands[index].name = names.claim(&commands[index].name, "-");
    }
}

/// `a` and `a b` for `a b c`.
pub(super) fn parents(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices(' ').map(|(at, _)| &name[..at])
}

/// The previous import's names. An operation is the same if it has kept its endpoint or its ID.
/// A name is `None` where several share the key.
#[derive(Default)]
struct Earlier<'a> {
    by_both: HashMap<(String, Option<&'a str>), Option<&'a str>>,
    by_either: HashMap<String, Option<&'a str>>,
}

impl<'a> Earlier<'a> {
    fn new(manifest: &'a Manifest) -> Self {
        let mut earlier = Self::default();
        for command in &manifest.commands {
            earlier
                .by_both
                .entry((endpoint(command), command.operation.as_deref()))
                .and_modify(|name| *name = None)
                .or_insert(Some(&command.name));
            for key in [shape(command)].into_iter().chain(command.operation.clone()) {
                earlier
                    .by_either
                    .entry(key)
                    .and_modify(|name| *name = None)
                    .or_insert(Some(&command.name));
            }
        }
        earlier
    }

    fn name_of(&self, command: &Command) -> Option<&'a str> {
        let exact = || *self.by_both.get(&(endpoint(command), command.operation.as_deref()))?;
        let by_id = || *self.by_either.get(command.operation.as_ref()?)?;
        exact().or_else(by_id).or_else(|| *self.by_either.get(&shape(command))?)
    }
}

/// The endpoint without the names of its placeholders.
fn shape(command: &Command) -> String {
    endpoint(command).split(['{', '}']).step_by(2).collect::<Vec<_>>().join("{}")
}
