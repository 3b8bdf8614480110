//! Compares each pair of an old and a new type once, however many commands or cycles lead to it.
//!
//! A pair is taken to fit until it is shown not to, which is what ends a cycle. It is broken if it
//! has a break of its own, or needs a pair that is broken and has no alternative left.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::Serialize;

use super::findings::{Findings, Note};
use super::shape::{Pair, Shape};
use super::{ChangeKind, choices, input, output};
use crate::schema::{Kind, Schema, Types};

#[derive(Clone, Copy)]
pub(super) struct Root(usize);

pub(super) struct Graph<'a> {
    changed_types: HashSet<&'a str>,
    nodes: Vec<Node<'a>>,
    /// By the pair, and whether it is on trial.
    ids: HashMap<(Pair<'a>, bool), usize>,
    unexamined: Vec<(usize, Pair<'a>)>,
    /// The links whose latest candidate has turned out to be broken.
    failed: Vec<LinkId>,
}

#[derive(Default)]
struct Node<'a> {
    notes: Vec<Note>,
    links: Vec<Link<'a>>,
    /// An alternative is never reported, so the work on it ends at its first break.
    is_on_trial: bool,
    is_broken: bool,
    /// The links that count on it to fit.
    watchers: Vec<LinkId>,
    leads_to_notes: bool,
}

struct Link<'a> {
    step: String,
    /// The likeliest candidate.
    target: usize,
    alternatives: Vec<Pair<'a>>,
    is_broken: bool,
}

#[derive(Clone, Copy)]
struct LinkId {
    node: usize,
    link: usize,
}

impl<'a> Graph<'a> {
    pub(super) fn new(old_types: &Types, new_types: &'a Types) -> Self {
        Self {
            changed_types: changed_types(old_types, new_types),
            nodes: Vec::new(),
            ids: HashMap::new(),
            unexamined: Vec::new(),
            failed: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, found: Findings<'a>) -> Root {
        let id = self.nodes.len();
        self.nodes.push(Node::default());
        self.fill(id, found);
        Root(id)
    }

    /// Compares all the types that the roots need.
    pub(super) fn settle(&mut self) {
        loop {
            if let Some(link) = self.failed.pop() {
                self.try_alternative(link);
            } else if let Some((id, pair)) = self.unexamined.pop() {
                let found = self.examine(&pair);
                self.fill(id, found);
            } else {
                break;
            }
        }
        self.mark_ways_to_notes();
    }

    /// Every change in and below `root`. One that an argument or a result has in several places
    /// comes once, with the shortest path.
    pub(super) fn notes(&self, Root(root): Root) -> Vec<Note> {
        let mut notes = self.nodes[root].notes.clone();
        for start in self.reported_links(root) {
            let mut seen = HashSet::from([start.target]);
            let mut pending = VecDeque::from([(start.target, start.step.clone())]);
            while let Some((id, path)) = pending.pop_front() {
                for note in &self.nodes[id].notes {
                    notes.push(Note { path: format!("{path}{}", note.path), ..note.clone() });
                }
                for link in self.reported_links(id) {
                    if self.nodes[link.target].leads_to_notes && seen.insert(link.target) {
                        pending.push_back((link.target, format!("{path}{}", link.step)));
                    }
                }
            }
        }
        // Several choices of a union may have the same thing to say.
        let mut said = HashSet::new();
        notes.retain(|note| said.insert(format!("{} {}", note.path, note.text)));
        notes
    }

    fn examine(&self, pair: &Pair<'a>) -> Findings<'a> {
        let mut found = Findings::default();
        match pair {
            Pair::Types(old, new) if self.are_same(old, new) => {}
            Pair::Types(old, new) => choices::compare(old, new, &mut found),
            Pair::Choices(old, new) if new.rules.is_output => output::compare(old, new, &mut found),
            Pair::Choices(old, new) => input::compare(old, new, &mut found),
        }
        found
    }

    fn are_same(&self, old: &Shape<'_>, new: &Shape<'_>) -> bool {
        old.rules == new.rules
            && old.parts.len() == new.parts.len()
            && old.parts.iter().zip(&new.parts).all(|(old, new)| {
                old.null == new.null
                    && old.schema.0 == new.schema.0
                    && !uses_any(new.schema.0, &self.changed_types)
            })
    }

    fn fill(&mut self, id: usize, found: Findings<'a>) {
        let is_on_trial = self.nodes[id].is_on_trial;
        if found.notes.iter().any(|note| note.kind == ChangeKind::Breaking) {
            self.mark_broken(id);
            if is_on_trial {
                return;
            }
        }
        self.nodes[id].notes = found.notes;
        for (link, need) in found.needs.into_iter().enumerate() {
            let target = self.watch(need.pair, is_on_trial, LinkId { node: id, link });
            let alternatives = need.alternatives;
            self.nodes[id].links.push(Link {
                step: need.step,
                target,
                alternatives,
                is_broken: false,
            });
        }
    }

    /// Has `link` fail as soon as `pair` is known to be broken. Returns the pair's node.
    fn watch(&mut self, pair: Pair<'a>, is_on_trial: bool, link: LinkId) -> usize {
        let id = *self.ids.entry((pair, is_on_trial)).or_insert_with_key(|(pair, _)| {
            self.unexamined.push((self.nodes.len(), pair.clone()));
            self.nodes.push(Node { is_on_trial, ..Node::default() });
            self.nodes.len() - 1
        });
        if self.nodes[id].is_broken {
            self.failed.push(link);
        } else {
            self.nodes[id].watchers.push(link);
        }
        id
    }

    fn try_alternative(&mut self, id: LinkId) {
        let link = &mut self.nodes[id.node].links[id.link];
        if let Some(pair) = link.alternatives.pop() {
            self.watch(pair, true, id);
        } else {
            link.is_broken = true;
            self.mark_broken(id.node);
        }
    }

    fn mark_broken(&mut self, id: usize) {
        self.nodes[id].is_broken = true;
        self.failed.append(&mut self.nodes[id].watchers);
    }

    /// Where an alternative fits, the breaks of the likeliest candidate are none.
    fn reported_links(&self, id: usize) -> impl Iterator<Item = &Link<'a>> {
        self.nodes[id].links.iter().filter(|it| it.is_broken || !self.nodes[it.target].is_broken)
    }

    fn mark_ways_to_notes(&mut self) {
        let mut users = vec![Vec::new(); self.nodes.len()];
        let mut pending = Vec::new();
        for (id, node) in self.nodes.iter().enumerate() {
            for link in self.reported_links(id) {
                users[link.target].push(id);
            }
            if !node.notes.is_empty() {
                pending.push(id);
            }
        }
        while let Some(id) = pending.pop() {
            self.nodes[id].leads_to_notes = true;
            pending.append(&mut users[id]);
        }
    }
}

/// Compared as JSON too, since reading a stored schema back may simplify it.
pub(super) fn differ<T: PartialEq + Serialize>(old: &T, new: &T) -> bool {
    old != new && serde_json::to_value(old).ok() != serde_json::to_value(new).ok()
}

/// The names of the types that differ, or lead to one that does.
pub(super) fn changed_types<'a>(old: &Types, new: &'a Types) -> HashSet<&'a str> {
    let mut users = HashMap::<&str, Vec<&str>>::new();
    let mut pending = Vec::new();
    for (name, schema) in &new.0 {
        schema.walk(&mut |part| {
            if let Kind::Ref(used) = &part.kind {
                users.entry(used).or_default().push(name);
            }
        });
        if old.0.get(name).is_none_or(|before| differ(before, schema)) {
            pending.push(name.as_str());
        }
    }
    let mut changed = HashSet::new();
    while let Some(name) = pending.pop() {
        changed.insert(name);
        pending.extend(users.remove(name).unwrap_or_default());
    }
    changed
}

/// Whether `schema` itself refers to a type with one of these names.
pub(super) fn uses_any(schema: &Schema, names: &HashSet<&str>) -> bool {
    let mut is_found = false;
    schema.walk(&mut |part| {
        is_found |= matches!(&part.kind, Kind::Ref(name) if names.contains(name.as_str()));
    });
    is_found
}
