//! Gives each operation a command name that no other has.
//!
//! 1. An operation that the previous import knew keeps its name.
//! 2. Any other takes its best candidate. Operations that collide move on to their next.
//! 3. The settings' `rename` table is applied.
//! 4. Names that still collide get a number, as in `list-2`.
//!
//! The result does not depend on the order of the document.

mod previous;

use std::collections::BTreeMap;

use self::previous::PreviousNames;
use super::settings::selects;
use super::words::words;
use super::{Operation, Settings, endpoint};
use crate::import::report::{Finding, Findings};
use crate::manifest::{Command, Manifest, RESERVED_WORDS, is_within, join_name};
use crate::text::{Names, kebab};

/// The names that an operation could have.
pub(super) struct Candidates {
    /// Empty for a top-level command.
    pub(super) group: String,
    /// The choices for its own word, best first.
    pub(super) words: Vec<String>,
}

impl Candidates {
    /// The whole name that the word at `index` gives.
    fn name(&self, index: usize) -> String {
        let word = self.words.get(index).map_or("call", String::as_str);
        if self.group.is_empty() {
            top_level(word)
        } else {
            join_name(&top_level(&self.group), word)
        }
    }
}

/// Where a name came from. Of two equal names, the one whose source is listed first gets no number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameSource {
    Settings,
    PreviousImport,
    Candidate,
}

/// A command whose name may still change.
struct Draft {
    command: Command,
    source: NameSource,
    candidates: Candidates,
    /// The index of the candidate that it has reached.
    candidate: usize,
}

impl Draft {
    fn new(operation: Operation, previous: &PreviousNames<'_>) -> Self {
        let Operation { mut command, candidates } = operation;
        let (name, source) = match previous.name_of(&command) {
            Some(name) => (name.to_owned(), NameSource::PreviousImport),
            None => (candidates.name(0), NameSource::Candidate),
        };
        command.name = name;
        Self { command, source, candidates, candidate: 0 }
    }

    fn has_next_candidate(&self) -> bool {
        self.source == NameSource::Candidate && self.candidate + 1 < self.candidates.words.len()
    }

    fn take_next_candidate(&mut self) {
        self.candidate += 1;
        self.command.name = self.candidates.name(self.candidate);
    }

    /// The number of words in its operation ID, and then the depth of its path.
    fn complexity(&self) -> (Option<usize>, usize) {
        let id_words = self.command.operation.as_deref().map(|id| words(id).len());
        (id_words, endpoint(&self.command).matches('/').count())
    }
}

/// The operations as commands, sorted by their new names.
pub(super) fn assign(
    mut operations: Vec<Operation>,
    previous: Option<&Manifest>,
    settings: &Settings,
    findings: &mut Findings,
) -> Vec<Command> {
    operations.sort_by_cached_key(|it| (endpoint(&it.command), it.command.operation.clone()));
    let previous = previous.map(PreviousNames::new).unwrap_or_default();
    let mut drafts: Vec<_> = operations.into_iter().map(|it| Draft::new(it, &previous)).collect();

    resolve_collisions(&mut drafts);
    for (pattern, new_name) in &settings.rename {
        let new_name = new_name.split_whitespace().map(kebab).collect::<Vec<_>>().join(" ");
        rename(&mut drafts, pattern, &new_name);
        // Judged by the result, as after a re-import the old name is gone and nothing is renamed.
        if !drafts.iter().any(|draft| is_within(&draft.command.name, &new_name)) {
            findings.add(Finding::new(format!("The rename of `{pattern}` matches no operation")));
        }
    }
    number_duplicates(&mut drafts);

    let mut commands: Vec<_> = drafts.into_iter().map(|draft| draft.command).collect();
    commands.sort_by(|a, b| a.name.cmp(&b.name));
    commands
}

/// Moves colliding operations on to their next candidates, until none that collides has one left.
fn resolve_collisions(drafts: &mut [Draft]) {
    loop {
        let mut by_name = BTreeMap::<&str, Vec<usize>>::new();
        for (index, draft) in drafts.iter().enumerate() {
            by_name.entry(&draft.command.name).or_default().push(index);
        }
        let mut moving = Vec::new();
        for colliding in by_name.values().filter(|indices| indices.len() > 1) {
            let keeper = keeper(drafts, colliding);
            for &index in colliding {
                if Some(index) != keeper && drafts[index].has_next_candidate() {
                    moving.push(index);
                }
            }
        }
        if moving.is_empty() {
            return;
        }
        for index in moving {
            drafts[index].take_next_candidate();
        }
    }
}

/// Which of the `colliding` drafts keeps the name: one that had it before, or else the simplest.
/// If several are equally simple, none does.
fn keeper(drafts: &[Draft], colliding: &[usize]) -> Option<usize> {
    let indices = || colliding.iter().copied();
    if let Some(index) = indices().find(|&it| drafts[it].source == NameSource::PreviousImport) {
        return Some(index);
    }
    let least = indices().map(|it| drafts[it].complexity()).min()?;
    let simplest: Vec<_> = indices().filter(|&it| drafts[it].complexity() == least).collect();
    if let [only] = simplest[..] { Some(only) } else { None }
}

/// Renames the group that `pattern` names, and the commands that it selects.
fn rename(drafts: &mut [Draft], pattern: &str, new_name: &str) {
    let group_prefix = format!("{pattern} ");
    for Draft { command, source, .. } in drafts {
        if let Some(rest) = command.name.strip_prefix(&group_prefix) {
            command.name = join_name(new_name, rest);
            *source = NameSource::Settings;
        } else if selects(pattern, command) {
            new_name.clone_into(&mut command.name);
            *source = NameSource::Settings;
        }
    }
}

/// Adds a number to each name that another command or a group already has.
fn number_duplicates(drafts: &mut [Draft]) {
    let mut names = Names::reserving(drafts.iter().flat_map(|it| parents(&it.command.name)));
    drafts.sort_by_key(|draft| draft.source);
    for Draft { command, .. } in drafts {
        command.name = names.claim(&command.name, "-");
    }
}

/// `word` as the first of a name. One that a built-in command has gets a suffix.
pub(super) fn top_level(word: &str) -> String {
    if RESERVED_WORDS.contains(&word) { format!("{word}-api") } else { word.to_owned() }
}

/// The groups that `name` is in: `a` and `a b` for `a b c`.
pub(super) fn parents(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices(' ').map(|(at, _)| &name[..at])
}
