//! Gives each operation a command name that no other has.
//!
//! 1. Each takes its best candidate. Operations that collide move on to their next. Then each takes
//!    its shorter name, if no other has or wants it.
//! 2. One that the previous import knew has its name back, and any that took it moves on again.
//! 3. The settings' `rename` table is applied, and the names that it replaced are recorded.
//!
//! Names that still collide get a number, as in `list-2`. The result does not depend on the order
//! of the document, and importing again does not change it.

mod arguments;
mod hidden;
mod previous;
mod rename;

use std::collections::{BTreeMap, HashMap, HashSet};

pub(super) use self::arguments::keep_argument_names;
pub(super) use self::hidden::Hidden;
pub(super) use self::previous::Previous;
use self::rename::Renames;
use super::report::Findings;
use super::words::words;
use super::{Operation, Settings, endpoint};
use crate::Error;
use crate::manifest::{Command, RESERVED_WORDS};
use crate::text::Names;

/// The names that an operation could have.
#[derive(Default)]
pub(super) struct Candidates {
    /// Whole names, best first.
    names: Vec<String>,
    /// Better still, but only where it has no rival.
    shorter: Option<String>,
    /// Whether the document itself states the first.
    is_stated: bool,
    /// Its first tag.
    tag: String,
}

impl Candidates {
    pub(super) fn new(mut names: Vec<String>) -> Self {
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        Self { names, ..Self::default() }
    }

    pub(super) fn or_shorter(self, shorter: Option<String>) -> Self {
        Self { shorter, ..self }
    }

    pub(super) fn stated(self, is_stated: bool) -> Self {
        Self { is_stated, ..self }
    }

    pub(super) fn tagged(self, tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..self }
    }

    fn name(&self, index: usize) -> &str {
        self.names.get(index).map_or("call", String::as_str)
    }
}

/// A command whose name may still change.
struct Draft<'a> {
    command: Command,
    candidates: Candidates,
    /// The index of the candidate that it has reached.
    candidate: usize,
    hidden: Hidden,
    /// What the previous import made of it.
    earlier: Option<&'a Command>,
}

impl Draft<'_> {
    fn has_next_candidate(&self) -> bool {
        self.candidate + 1 < self.candidates.names.len()
    }

    fn take_next_candidate(&mut self) {
        self.candidate += 1;
        self.candidates.name(self.candidate).clone_into(&mut self.command.name);
    }

    /// Of rivals, the least keeps the name: one that is stated, in use, and short of ID and path.
    fn rank(&self) -> impl Ord + use<> {
        let is_stated = self.candidates.is_stated && self.candidate == 0;
        let id_words = self.command.operation.as_deref().map(|id| words(id).len());
        let endpoint = endpoint(&self.command);
        let depth = endpoint.matches('/').count();
        // The plain `delete` or `update` is the one for a single item.
        let is_bulk = !endpoint.starts_with("GET")
            && !endpoint.starts_with("POST")
            && !endpoint.trim_end_matches('/').ends_with('}');
        (!is_stated, self.candidate, self.command.deprecated.is_some(), id_words, is_bulk, depth)
    }
}

/// The operations as commands, sorted by their new names.
pub(super) fn assign(
    mut operations: Vec<Operation>,
    previous: &Previous<'_>,
    settings: &Settings,
    findings: &mut Findings,
) -> Result<Vec<Command>, Error> {
    operations.sort_by_cached_key(|it| (endpoint(&it.command), it.command.operation.clone()));
    let earlier = previous.pair_with(operations.iter().map(|it| &it.command).collect());
    let draft = |(Operation { mut command, candidates, hidden }, earlier)| {
        candidates.name(0).clone_into(&mut command.name);
        Draft { command, candidates, candidate: 0, hidden, earlier }
    };
    let mut drafts: Vec<_> = operations.into_iter().zip(earlier).map(draft).collect();
    hidden::leave_out(&mut drafts, settings, findings);

    // Chosen with no regard to the previous import, which does not know the operations that the
    // settings exclude by these names.
    resolve_collisions(&mut drafts);
    shorten(&mut drafts);
    number_duplicates(&mut drafts, |_| ());
    let renames = Renames::new(settings)?;
    restore(&mut drafts, &renames);
    renames.apply(&mut drafts, findings);
    hidden::hold_back(&mut drafts, settings, findings);

    let finish = |Draft { mut command, earlier, .. }| {
        arguments::assign_flags(&mut command, earlier);
        command
    };
    let mut commands: Vec<_> = drafts.into_iter().map(finish).collect();
    commands.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(commands)
}

/// Moves colliding operations on to their next candidates, until none that collides has one left.
fn resolve_collisions(drafts: &mut [Draft<'_>]) {
    loop {
        let groups: HashSet<_> = drafts.iter().flat_map(|it| parents(&it.command.name)).collect();
        let mut by_name = BTreeMap::<&str, Vec<usize>>::new();
        for (index, draft) in drafts.iter().enumerate() {
            by_name.entry(&draft.command.name).or_default().push(index);
        }
        let mut moving = Vec::new();
        for (name, rivals) in by_name {
            let keeper = if groups.contains(name) { None } else { keeper(drafts, &rivals) };
            let moves =
                |index: &usize| Some(*index) != keeper && drafts[*index].has_next_candidate();
            moving.extend(rivals.into_iter().filter(moves));
        }
        if moving.is_empty() {
            return;
        }
        for index in moving {
            drafts[index].take_next_candidate();
        }
    }
}

/// Gives each operation its shorter name, unless another has it, wants it or is grouped under it.
fn shorten(drafts: &mut [Draft<'_>]) {
    let mut claims = HashMap::<String, usize>::new();
    for Draft { command, candidates, .. } in drafts.iter() {
        let wanted = [command.name.as_str()].into_iter().chain(candidates.shorter.as_deref());
        for name in wanted.chain(parents(&command.name)) {
            *claims.entry(name.to_owned()).or_default() += 1;
        }
    }
    for draft in drafts {
        if let Some(shorter) = draft.candidates.shorter.take_if(|it| claims.get(it) == Some(&1)) {
            draft.command.name = shorter;
        }
    }
}

/// Which of the `rivals` keeps their name. If several have an equal claim, none does.
fn keeper(drafts: &[Draft<'_>], rivals: &[usize]) -> Option<usize> {
    if let [only] = rivals {
        return Some(*only);
    }
    let least = rivals.iter().map(|&it| drafts[it].rank()).min()?;
    let best: Vec<_> = rivals.iter().filter(|&&it| drafts[it].rank() == least).collect();
    if let [only] = best[..] { Some(*only) } else { None }
}

/// Gives operations their earlier names, as they were before any rename. A new operation gives way.
fn restore(drafts: &mut [Draft<'_>], renames: &Renames<'_>) {
    let mut taken = HashSet::new();
    for draft in drafts.iter_mut() {
        if let Some(earlier) = draft.earlier {
            // A catalog of 0.1.0 does not record its renames, but they can be recognised.
            let is_unrecorded = earlier.renamed_from.is_none()
                && renames.new_name(&draft.command).is_some_and(|name| name == earlier.name);
            if !is_unrecorded {
                earlier.usual_name().clone_into(&mut draft.command.name);
            }
            taken.insert(draft.command.name.clone());
            taken.extend(parents(&draft.command.name).map(str::to_owned));
        }
    }
    let kept: HashSet<_> =
        drafts.iter().filter(|it| it.earlier.is_some()).map(|it| it.command.name.clone()).collect();
    for draft in drafts.iter_mut().filter(|draft| draft.earlier.is_none()) {
        while taken.contains(&draft.command.name) && draft.has_next_candidate() {
            draft.take_next_candidate();
        }
        // A command cannot become a group.
        let command_above = |name: &str| parents(name).find(|it| kept.contains(*it)).map(str::len);
        while let Some(end) = command_above(&draft.command.name) {
            draft.command.name.replace_range(end..=end, "-");
        }
    }
    number_duplicates(drafts, |draft| (draft.earlier.is_none(), draft.candidate));
}

/// Adds a number to each name that a group, or a command of a lesser `rank`, already has.
fn number_duplicates<R: Ord>(drafts: &mut [Draft<'_>], rank: impl Fn(&Draft<'_>) -> R) {
    let mut order: Vec<_> = (0..drafts.len()).collect();
    order.sort_by_cached_key(|&index| rank(&drafts[index]));
    let groups = || drafts.iter().flat_map(|it| parents(&it.command.name));
    let mut seen: HashSet<_> = groups().collect();
    order.retain(|&index| !seen.insert(&drafts[index].command.name));
    let mut names = Names::reserving(seen);
    for index in order {
        let name = &mut drafts[index].command.name;
        *name = names.claim(name, "-");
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
