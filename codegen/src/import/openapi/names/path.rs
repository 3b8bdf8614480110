//! What a path says about its resource, in the light of the document's other paths.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::vocabulary::{ALSO_NOUNS, CALLER, SCOPES, VAGUE, is_verb};
use super::{MAX_WORDS, phrase_words};
use crate::import::words::{is_boilerplate, is_plural, is_same, is_version, stem};
use crate::text::{placeholders, replace_placeholders};

/// A collection with this many others inside it, and most of the operations, is only a scope.
const CHILDREN_OF_A_SCOPE: usize = 8;

/// A segment that names something: `cancel` in `{id}:cancel`, and `users` in `users.json`.
#[derive(Clone, Default)]
pub(super) struct Noun {
    pub(super) words: Vec<String>,
    /// Whether a placeholder follows it in this path.
    pub(super) is_keyed: bool,
    /// Whether any path treats it as a collection.
    pub(super) is_collection: bool,
    /// Whether any path has another noun after it.
    pub(super) is_parent: bool,
}

#[derive(Default)]
pub(super) struct Path {
    pub(super) nouns: Vec<Noun>,
    /// The nouns that name its resource: a collection, after any namespaces.
    pub(super) resource: Range<usize>,
    /// Whether it ends in a placeholder.
    pub(super) is_item: bool,
    /// The words of its last placeholder.
    pub(super) key: Vec<String>,
    /// The words after `#`, which tell two operations on one path apart.
    pub(super) fragment: Vec<String>,
    pub(super) version: Vec<String>,
    /// What stands before the version, such as the name of a service.
    pub(super) service: Vec<String>,
}

impl Noun {
    pub(super) fn is_plural(&self) -> bool {
        self.words.last().is_some_and(|word| is_plural(word))
    }

    /// Whether it says what to do, as `cancel` and `addMembers` do, but not `import_jobs`.
    pub(super) fn is_action(&self) -> bool {
        let first = &self.words[0];
        !self.is_collection && is_verb(first) && !(self.is_plural() && ALSO_NOUNS.has(first))
    }
}

impl Path {
    pub(super) fn new(template: &str) -> Self {
        let (template, fragment) = template.split_once('#').unwrap_or((template, ""));
        let template = template.split_once("{?").map_or(template, |(before, _)| before);
        let template = template.split('?').next().unwrap_or_default();
        let mut path = Self {
            key: placeholders(template).last().map(phrase_words).unwrap_or_default(),
            fragment: phrase_words(fragment),
            ..Self::default()
        };
        let marked = replace_placeholders(template, "/{}/");
        let segments = marked.split(['/', ':', '.']).filter(|it| !it.is_empty());
        let segments: Vec<_> = segments.take(MAX_WORDS).collect();
        for (at, &segment) in segments.iter().enumerate() {
            if segment == "{}" {
                path.is_item = true;
                path.nouns.last_mut().into_iter().for_each(|noun| noun.is_keyed = true);
            } else if is_version(segment) && !path.nouns.iter().any(|noun| noun.is_keyed) {
                path.version.extend(phrase_words(segment));
                // In `/customer/v1/create`, what stands before it is the resource.
                if !matches!(segments[at + 1..], [last] if is_verb(last)) {
                    path.service.extend(path.nouns.drain(..).flat_map(|noun| noun.words));
                }
            } else if !is_boilerplate(segment) && !["json", "xml"].contains(&segment) {
                let words = phrase_words(segment);
                if !words.is_empty() {
                    path.is_item = false;
                    path.nouns.push(Noun { words, ..Noun::default() });
                }
            }
        }
        if path.nouns.is_empty() && !path.service.is_empty() {
            path.nouns.push(Noun { words: std::mem::take(&mut path.service), ..Noun::default() });
        }
        path
    }

    /// The last noun of its resource.
    pub(super) fn collection(&self) -> Option<&Noun> {
        self.nouns[self.resource.clone()].last()
    }

    /// Its last segment, if that says what to do.
    pub(super) fn action(&self) -> Option<&Noun> {
        self.nouns.last().filter(|noun| !self.is_item && noun.is_action())
    }

    /// Where the noun that spells `words` is.
    pub(super) fn position(&self, words: &[String]) -> Option<usize> {
        self.nouns.iter().position(|noun| is_same(&noun.words, words))
    }
}

/// Finds the resource of each path. `ids` has the words of each one's operation ID.
pub(super) fn survey(paths: &mut [Path], ids: &[&[String]]) {
    split_run_together(paths, ids);
    mark_collections(paths);
    let mut uses = HashMap::<Vec<String>, usize>::new();
    let mut children = HashMap::<Vec<String>, HashSet<Vec<String>>>::new();
    for pair in paths.iter().flat_map(|path| path.nouns.windows(2)) {
        *uses.entry(pair[0].words.clone()).or_default() += 1;
        if pair[1].is_collection {
            children.entry(pair[0].words.clone()).or_default().insert(pair[1].words.clone());
        }
    }
    let total = paths.len();
    let share = |noun: &Noun| uses.get(&noun.words).map_or(0, |count| count * 100 / total);
    let is_scope = |noun: &Noun| {
        let children = children.get(&noun.words).map_or(0, HashSet::len);
        SCOPES.has(&noun.words.concat()) || (share(noun) > 60 && children >= CHILDREN_OF_A_SCOPE)
    };
    let says_nothing = |noun: &Noun| share(noun) >= 90 || VAGUE.has(&noun.words.concat());
    for path in paths {
        path.nouns.iter_mut().for_each(|noun| noun.is_parent = uses.contains_key(&noun.words));
        let nouns = &path.nouns;
        let collection_from = |from| (from..nouns.len()).find(|&at| nouns[at].is_collection);
        let mut start = 0;
        let mut collection = collection_from(0);
        while let Some(at) = collection.filter(|&at| nouns[at].is_keyed && is_scope(&nouns[at]))
            && let Some(inner) = collection_from(at + 1)
        {
            start = at + 1;
            collection = Some(inner);
        }
        // Without a collection, a noun and an action must remain.
        let last_start = collection.unwrap_or(nouns.len().saturating_sub(2));
        let is_watch = |noun: &Noun| noun.words == ["watch"];
        while start < last_start && (says_nothing(&nouns[start]) || is_watch(&nouns[start])) {
            start += 1;
        }
        path.resource = start..nouns.len().min(collection.unwrap_or(start) + 1);
    }
}

fn mark_collections(paths: &mut [Path]) {
    let mut collections = HashSet::new();
    for Path { nouns, .. } in paths.iter() {
        for (at, noun) in nouns.iter().enumerate() {
            let is_collection = match nouns.get(at + 1) {
                Some(next) => noun.is_plural() && CALLER.has(&next.words.concat()),
                None => noun.is_plural() && !noun.is_action(),
            };
            let is_verb = noun.words.len() == 1 && is_verb(&noun.words[0]);
            if is_collection || (noun.is_keyed && !is_verb) {
                collections.insert(noun.words.clone());
            }
        }
    }
    for noun in paths.iter_mut().flat_map(|path| &mut path.nouns) {
        noun.is_collection = collections.contains(&noun.words);
    }
}

/// Makes `config-maps` of `configmaps`, where an operation ID says `ConfigMap`.
fn split_run_together(paths: &mut [Path], ids: &[&[String]]) {
    let mut splits = HashMap::<String, Vec<String>>::new();
    for (path, id) in paths.iter().zip(ids) {
        for noun in path.nouns.iter().filter(|noun| noun.words.len() == 1) {
            let word = &noun.words[0];
            let mut runs = (2..=5).flat_map(|length| id.windows(length));
            if let Some([first @ .., _]) = runs.find(|run| is_same(run, &noun.words))
                && let Some(last) = word.strip_prefix(&first.concat())
                && stem(last).len() > 1
            {
                // The least, so that the order of the document does not matter.
                let split = [first, &[last.to_owned()]].concat();
                let known = splits.entry(word.clone()).or_insert_with(|| split.clone());
                *known = split.min(known.clone());
            }
        }
    }
    for noun in paths.iter_mut().flat_map(|path| &mut path.nouns) {
        if let [word] = &noun.words[..]
            && let Some(split) = splits.get(word)
        {
            noun.words.clone_from(split);
        }
    }
}
