//! Shorter ways to say a phrase: in its path's words, or without its group's.

use super::path::Noun;
use super::phrase::{Phrasing, singular, verb_at};
use super::vocabulary::{PREPOSITIONS, STANDS_ALONE, is_plain_verb};
use crate::import::words::{is_plural, is_same, stem};

impl Phrasing<'_> {
    /// What the path calls it, if that is shorter: `list-items` for `listLiveItems`.
    pub(super) fn in_words_of_path(&self, phrase: &[String]) -> Option<Vec<String>> {
        let has_fragment = !self.facts.path.fragment.is_empty();
        if phrase.len() == 1 || has_fragment || self.group_in_path().is_none() {
            return None;
        }
        let short = self.by_path();
        if short.len() >= phrase.len() {
            return None;
        }
        if self.action().is_some() {
            return (short.len() == 1 || short.last() == phrase.last()).then_some(short);
        }
        let (verb, object) = phrase.split_first()?;
        let (verb_of_path, mut short) =
            short.split_first().map(|(it, rest)| (it, rest.to_vec()))?;
        // Any other verb needs its own object, as in `purge-cache`.
        let is_plain = is_plain_verb(verb) && is_plain_verb(verb_of_path);
        if !is_plain || verb_at(phrase, 0)?.len() > 1 {
            return None;
        }
        if let Some(last) = self.nouns_below_group().last() {
            let is_named = last.is_collection || last.words.iter().all(|it| has(object, it));
            // In `get-by-name` and `add-to-queue`, the path's noun is not the object.
            let is_linked = |word: &String| (word == "by" && last.is_keyed) || word == "to";
            if !is_named || object.iter().any(is_linked) {
                return None;
            }
        }
        if verb != "list" && !object.iter().any(|word| is_plural(word)) {
            short = singular(&short);
        }
        let verb = if verb == "destroy" { verb_of_path } else { verb };
        Some([vec![verb.clone()], short].concat())
    }

    /// `phrase` without the words that repeat its group, where it still reads well.
    pub(super) fn without_repeats(&self, phrase: &[String]) -> Option<Vec<String>> {
        let group = self.group.last()?;
        // `search matrix-pairs`
        if let Some(rest) = phrase.strip_prefix(&group[..]).filter(|rest| !rest.is_empty()) {
            return Some(rest.to_vec());
        }
        if !phrase.iter().skip(1).any(|word| has(group, word)) {
            return None;
        }
        let verb = verb_at(phrase, 0)?;
        // The bank accounts of an account are another thing.
        let is_group = |word: &String| {
            has(group, word) && !self.nouns_below_group().iter().any(|it| has(&it.words, word))
        };
        let is_by = phrase.get(verb.end).is_some_and(|word| word == "by");
        let (start, object) = phrase.split_at(verb.end + usize::from(is_by));
        let rest = &object[object.iter().take_while(|word| is_group(word)).count()..];
        // Only the path can show that a bare `delete` means the right thing.
        let is_unclear = is_plain_verb(&start[0]) && self.group_in_path().is_none();
        if rest.is_empty() && (is_by || is_unclear) {
            return None;
        }
        let closing = (1..rest.len()).find(|&at| is_same(&rest[at..], group));
        let qualifier = closing.filter(|_| rest.last().is_some_and(is_group));
        let qualifier = qualifier.and_then(|end| self.without_its_noun(&rest[..end]));
        Some([start, qualifier.as_deref().unwrap_or(rest)].concat())
    }

    /// How `qualifier` reads alone: `for-shard` for the "shard snapshots".
    fn without_its_noun(&self, qualifier: &[String]) -> Option<Vec<String>> {
        let nouns = &self.facts.path.nouns;
        if nouns[..self.group_in_path()?].iter().any(|it| is_same(&it.words, qualifier)) {
            return Some([vec!["for".to_owned()], singular(qualifier)].concat());
        }
        let first = qualifier.first()?;
        let is_in_path = self.nouns_below_group().iter().any(|it| has(&it.words, first));
        let is_open = qualifier.iter().any(|word| PREPOSITIONS.has(word));
        ((is_in_path || STANDS_ALONE.has(first)) && !is_open).then(|| qualifier.to_vec())
    }

    /// Whether it is a bare `delete` that seems to mean the group's item, but means one inside it.
    pub(super) fn lacks_object(&self, phrase: &[String]) -> bool {
        let is_bare = matches!(phrase, [verb] if is_plain_verb(verb) || self.action().is_some());
        let is_keyed = self.group_in_path().is_some_and(|at| self.facts.path.nouns[at].is_keyed);
        is_bare && is_keyed && self.nouns_below_group().first().is_some_and(|it| it.is_collection)
    }

    fn nouns_below_group(&self) -> &[Noun] {
        self.group_in_path().map_or(&[], |at| &self.facts.path.nouns[at + 1..])
    }
}

/// Whether `words` has `word`, in either number.
fn has(words: &[String], word: &str) -> bool {
    words.iter().any(|it| it.bytes().next() == word.bytes().next() && stem(it) == stem(word))
}
