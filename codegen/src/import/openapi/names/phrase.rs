//! What an operation does, as a verb and its object: from its ID, its summary or its path.

use std::ops::Range;

use super::Facts;
use super::group::Levels;
use super::path::Noun;
use super::vocabulary::{
    ADVERBS, GET, MANY, NOT_LISTS, PREPOSITIONS, STANDS_ALONE, is_plain_verb, is_usual_for,
    is_verb, is_verb_for,
};
use crate::import::words::{is_plural, is_same, stem};

/// A summary with a longer object is a sentence, and no name.
const LONGEST_OBJECT: usize = 4;

/// One operation in its group.
pub(super) struct Phrasing<'a> {
    pub(super) facts: &'a Facts,
    pub(super) group: &'a Levels,
    pub(super) returns_list: bool,
    /// Whether its response shows that it is no list, whatever its path suggests.
    pub(super) returns_one: bool,
    /// Whether the document writes `user_create`, and not `createUser`.
    pub(super) has_nouns_first: bool,
    /// Whether its resource is the only one in its group.
    pub(super) has_group_to_itself: bool,
}

impl Phrasing<'_> {
    pub(super) fn by_id(&self) -> Option<Vec<String>> {
        let id = &self.facts.id;
        if id.is_generated {
            return None;
        }
        let owner = self.without_leading_group(&id.owner);
        if id.is_command {
            return Some(if owner.is_empty() {
                id.words.clone()
            } else {
                [owner, &id.words].concat()
            });
        }
        let has_verb_first = !self.has_nouns_first || !id.owner.is_empty();
        // In `invite_revoke`, the first is a noun.
        let has_two_verbs =
            verb_at(&id.words, 1).is_some() && self.without_leading_group(&id.words).len() == 1;
        let opens_with_verb = has_verb_first
            && verb_at(&id.words, 0).is_some()
            && (!has_two_verbs || is_plain_verb(&id.words[0]));
        let mut own =
            if opens_with_verb { &id.words } else { self.without_leading_group(&id.words) };
        if id.noise > 0 {
            own = &id.words[id.noise..];
        }
        let follows_prefix = id.noise > 0 && self.action().is_none();
        let verb = if has_verb_first || follows_prefix { verb_at(own, 0) } else { None };
        let Some(verb) = verb.or_else(|| self.inner_verb(own)) else {
            return self.without_verb(owner, own);
        };
        // Django REST Framework ends every ID with the method's verb, as in `cancel_create`.
        if let Some((last, rest)) = own.split_last()
            && self.has_nouns_first
            && verb.end == rest.len()
            && !is_plain_verb(&own[verb.start])
            && ["create", "retrieve", "list"].contains(&last.as_str())
        {
            own = rest;
        }
        let after = &own[verb.end..];
        let mut before = [owner, &own[..verb.start]].concat();
        let is_qualifier = after.first().is_some_and(|word| !PREPOSITIONS.has(word));
        if find(after, &before).is_some() {
            before.clear();
        } else if is_qualifier || self.facts.path.is_item || own[verb.start] == "create" {
            before = singular(&before);
        }
        let verb = &own[verb];
        // `ContainerExec` among the `exec` commands says nothing new.
        if self.group.last().is_some_and(|level| level == verb) && !before.is_empty() {
            return None;
        }
        Some(self.conventional(verb, &[&before, after].concat()))
    }

    /// The verb of an ID such as `disk_create` or `repoListHooks`.
    fn inner_verb(&self, words: &[String]) -> Option<Range<usize>> {
        let Facts { method, summary, .. } = self.facts;
        let place = |verb: &String| words.iter().rposition(|word| word == verb);
        let first = |test: &dyn Fn(&str) -> bool| words.iter().position(|word| test(word));
        let in_path = || place(&self.action()?.words[0]);
        let in_summary = || place(summary.first().filter(|word| is_verb_for(method, word))?);
        let usual = || {
            let last = words.last().filter(|word| is_usual_for(method, word) && *word != "list");
            last.filter(|_| method == "get")
                .and_then(place)
                .or_else(|| first(&|word| is_usual_for(method, word)))
        };
        let any = || {
            let last = words.last().filter(|word| is_plain_verb(word));
            last.and_then(place).or_else(|| first(&|word| is_verb_for(method, word)))
        };
        let at = in_path().or_else(in_summary).or_else(usual);
        let at = if self.has_nouns_first { at.or_else(any) } else { at }?;
        let start = at.checked_sub(1).filter(|&before| ADVERBS.has(&words[before]));
        verb_at(words, start.unwrap_or(at))
    }

    /// An ID such as `ContainerTop` stands as it is, unless it is one such as `op1`.
    fn without_verb(&self, owner: &[String], own: &[String]) -> Option<Vec<String>> {
        let Facts { method, path, summary, .. } = self.facts;
        let is_framework_verb =
            matches!(own, [word] if ["index", "store", "op"].contains(&word.as_str()));
        let is_numbered = matches!(own, [word] if word.ends_with(|c: char| c.is_ascii_digit()));
        let is_said = path.position(own).is_some();
        if own.is_empty() || ((is_framework_verb || is_numbered) && !is_said) {
            return None;
        }
        let repeats_path = path.nouns.last().is_some_and(|noun| is_same(&noun.words, own));
        let has_summary_verb = summary.first().is_some_and(|word| is_plain_verb(word));
        let lacks_verb = if method == "get" {
            self.returns_list && own.last().is_some_and(|word| is_plural(word))
        } else {
            has_summary_verb && self.facts.id.owner.is_empty()
        };
        if repeats_path && (lacks_verb || path.is_item) {
            return None;
        }
        let words = [owner, &own[..1], &self.without_group(&own[1..])].concat();
        let last = path.nouns.last().map_or(&[][..], |noun| &noun.words);
        let has_unknown_verb = method != "get" && own.iter().any(|word| last.first() == Some(word));
        if (repeats_path && own.len() == 1) || has_unknown_verb {
            return Some(words);
        }
        let is_noun = method == "get" && (self.has_nouns_first || repeats_path);
        if is_noun && !PREPOSITIONS.has(&words[0]) && !is_verb(&words[0]) {
            return Some(self.conventional(&["get".to_owned()], &words));
        }
        self.by_summary().or(Some(words))
    }

    pub(super) fn by_summary(&self) -> Option<Vec<String>> {
        let Facts { method, summary, .. } = self.facts;
        let verb =
            verb_at(summary, 0).filter(|verb| is_verb_for(method, &summary[verb.end - 1]))?;
        let phrase = self.conventional(&summary[verb.clone()], &summary[verb.end..]);
        // What follows a preposition is detail, unless it is all that there is.
        let detail = (verb.end + 1..phrase.len()).find(|&at| PREPOSITIONS.has(&phrase[at]));
        let phrase = &phrase[..detail.unwrap_or(phrase.len())];
        (phrase.len() <= verb.end + LONGEST_OBJECT).then(|| phrase.to_vec())
    }

    /// Whether the summary tells more than the path does, as "Restore a file" does for a POST.
    pub(super) fn prefers_summary(&self, by_path: &[String]) -> bool {
        let Facts { path, summary, .. } = self.facts;
        let has_own_verb =
            summary.first().is_some_and(|verb| !is_plain_verb(verb) && verb != "find");
        !path.fragment.is_empty()
            || by_path.len() > 1 + LONGEST_OBJECT
            || (self.action().is_none() && (has_own_verb || self.group_in_path().is_none()))
    }

    pub(super) fn by_path(&self) -> Vec<String> {
        let Facts { method, path, summary, .. } = self.facts;
        let start = self.group_in_path().map_or(path.resource.start, |at| at + 1);
        let nouns = &path.nouns[start..];
        let singulars = |nouns: &[Noun]| -> Vec<String> {
            let mut words: Vec<_> = nouns.iter().flat_map(|noun| singular(&noun.words)).collect();
            if let Some(at) = words.iter().position(|word| word == "me") {
                words.remove(at);
                words.insert(0, "my".to_owned());
            }
            words
        };
        let stated = summary.first().filter(|verb| method != "get" && is_verb(verb));
        if let Some((last, rest)) = nouns.split_last() {
            // `POST /invoices/{id}/pay` says what it does, in a word that may be unknown here.
            let is_unknown_action =
                method == "post" && !path.is_item && !last.is_plural() && !self.has_sibling("get");
            if self.action().is_some() || (is_unknown_action && stated.is_none()) {
                let object = self.without_group(&last.words[1..]);
                return [&last.words[..1], &singulars(rest), &object].concat();
            }
        }
        let verb = match stated {
            Some(verb) if method != "delete" && verb != "update" => self.plain_verb(verb, &[]),
            Some(verb) if verb == "update" && !self.has_sibling("patch") => verb,
            _ => self.verb_of_method(),
        };
        let is_one = path.is_item || verb == "create";
        let object = match nouns.split_last() {
            // `/flows/name/{name}`
            Some((last, []))
                if path.is_item
                    && start > 0
                    && last.words == path.key
                    && !path.nouns[start - 1].is_keyed =>
            {
                [&["by".to_owned()], &last.words[..]].concat()
            }
            Some((last, rest)) if !is_one => [singulars(rest), last.words.clone()].concat(),
            _ => singulars(nouns),
        };
        [vec![verb.to_owned()], object, path.fragment.clone()].concat()
    }

    fn verb_of_method(&self) -> &str {
        let Facts { method, path, .. } = self.facts;
        let has = |method| self.has_sibling(method);
        let is_singleton = has("get")
            && path.nouns.len() > 1
            && path.nouns.last().is_some_and(|it| !it.is_collection);
        match method.as_str() {
            "get" if self.is_listing(&[]) => "list",
            "post" if !path.is_item && !is_singleton => "create",
            "put" if has("patch") || (has("post") && path.is_item) => "replace",
            "post" | "put" | "patch" => "update",
            "head" => "check",
            other => other,
        }
    }

    fn has_sibling(&self, method: &str) -> bool {
        self.facts.siblings.iter().any(|it| it == method)
    }

    /// The phrase in the verbs that other CLIs use, and without what the group says already.
    fn conventional(&self, verb: &[String], object: &[String]) -> Vec<String> {
        let Facts { method, path, summary, .. } = self.facts;
        let mut verb = verb.to_vec();
        let mut object = object;
        let is_read = matches!(&verb[..], [it] if GET.has(it) || it == "list" || it == "find");
        if is_read && !path.is_item {
            // `findAll`, and "Get a list of".
            while let [first, rest @ ..] = object
                && (MANY.has(first) || (first == "of" && verb == ["list"]))
                && path.position(&object[..1]).is_none()
            {
                verb = vec!["list".to_owned()];
                object = rest;
            }
        }
        let mut short = self.without_group(object);
        if is_read && short == ["list"] {
            return short;
        }
        if short == ["one"] {
            short.clear();
        } else if short == ["my"] {
            short = vec![if self.is_listing(object) { "mine" } else { "current" }.to_owned()];
        }
        if method == "patch" && verb.len() == 2 && verb[0].starts_with("partial") {
            verb = vec!["update".to_owned()];
        }
        let is_in_path = self.action().is_some_and(|action| action.words[0] == verb[0]);
        if let [only] = &mut verb[..]
            && !is_in_path
        {
            *only =
                self.plain_verb(only, if short == ["mine"] { object } else { &short }).to_owned();
        }
        if verb == ["list"]
            && let Some(head) = head(&short)
        {
            let in_path = path.nouns.iter().flat_map(|noun| noun.words.last());
            let is_its_plural = |word: &&String| is_plural(word) && stem(word) == short[head];
            if let Some(plural) = in_path.chain(summary).find(is_its_plural) {
                short[head].clone_from(plural);
            }
        }
        [verb, short].concat()
    }

    /// `get`, `list`, `create`, `update`, `replace` or `delete`, if `verb` means no more than that.
    fn plain_verb<'a>(&'a self, verb: &'a str, object: &[String]) -> &'a str {
        let Facts { method, path, summary, .. } = self.facts;
        let is_alone = object.is_empty() || object == ["by", "id"];
        if GET.has(verb) || (verb == "find" && is_alone && method == "get" && path.is_item) {
            // With POST, `read` may well mark a message as read.
            let last = path.nouns.last().and_then(|noun| noun.words.last());
            if verb == "read" && method != "get" && last.is_some_and(|it| it == "read") {
                return verb;
            }
            let is_filter = last.is_some_and(|it| it == "filter");
            return if is_filter || self.is_listing(object) { "list" } else { "get" };
        }
        let stated = summary.first().map(String::as_str).filter(|it| is_verb(it) && it != method);
        match (method.as_str(), verb) {
            ("delete", "destroy")
                if is_alone || self.facts.id.words.last().is_some_and(|it| it == verb) =>
            {
                "delete"
            }
            ("delete", "remove") if is_alone && self.has_nouns_first && stated.is_none() => {
                "delete"
            }
            ("put", "update") if self.facts.has_partial_update => "replace",
            ("patch", "patch") if self.has_sibling("put") => verb,
            ("post", "post") | ("put", "put") | ("patch", "patch") => {
                stated.unwrap_or_else(|| self.verb_of_method())
            }
            _ => verb,
        }
    }

    /// Whether getting `object` is listing it.
    fn is_listing(&self, object: &[String]) -> bool {
        let Facts { method, path, .. } = self.facts;
        if self.returns_one && !self.returns_list {
            return false;
        }
        let is_many = |word: &String| is_plural(word) && !NOT_LISTS.has(word);
        let last = path.nouns.last().and_then(|noun| noun.words.last());
        let is_collection = method == "get" && !path.is_item && last.is_some_and(is_many);
        match head(object).map(|at| &object[at]) {
            Some(head) if is_plural(head) => (is_collection && is_many(head)) || self.returns_list,
            Some(head) => is_collection && last.is_some_and(|last| stem(last) == *head),
            None => is_collection || (self.returns_list && !path.is_item),
        }
    }

    /// The last segment, if it says what a GET or a POST does.
    pub(super) fn action(&self) -> Option<&Noun> {
        let Facts { method, path, .. } = self.facts;
        let is_possible = |noun: &&Noun| is_verb_for(method, &noun.words[0]);
        path.action().filter(is_possible).filter(|_| method == "get" || method == "post")
    }

    pub(super) fn group_in_path(&self) -> Option<usize> {
        self.facts.path.position(self.group.last()?)
    }

    /// `words` without the group that opens them, perhaps cut short as in `repoGet`.
    fn without_leading_group<'w>(&self, mut words: &'w [String]) -> &'w [String] {
        let path = &self.facts.path;
        let outer = path.nouns[..path.resource.start].iter().map(|noun| &noun.words);
        for level in [&path.service].into_iter().chain(outer).chain(self.group) {
            let tails = (0..level.len()).map(|start| &level[start..]);
            let length = tails.filter_map(|tail| opening(words, tail)).next();
            let abbreviates = |first: &&String| {
                first.len() > 2
                    && !is_verb(first)
                    && matches!(&level[..], [it] if it.starts_with(&stem(first)))
            };
            words = &words[length.or(words.first().filter(abbreviates).map(|_| 1)).unwrap_or(0)..];
        }
        words
    }

    /// An object without the group's words, wherever it still reads well without them.
    fn without_group(&self, object: &[String]) -> Vec<String> {
        let Facts { path, tag_words, .. } = self.facts;
        let mut object = object.to_vec();
        // `listAppsV1NamespacedDeployment` has a tag and a scope that the group replaces.
        let service = tag_words
            .iter()
            .filter(|word| !path.version.contains(word))
            .cloned()
            .collect::<Vec<_>>();
        if service.len() < tag_words.len()
            && object.len() > service.len()
            && object.starts_with(&service)
        {
            object.drain(..service.len());
        }
        object.retain(|word| word != "namespaced");
        if self.has_group_to_itself
            && let Some(collection) = path.collection()
            && self.group.last().is_some_and(|level| {
                is_same(
                    &collection.words[collection.words.len().saturating_sub(level.len())..],
                    level,
                )
            })
            && let Some(length) = opening(&object, &collection.words)
        {
            object.drain(..length);
            return object;
        }
        for level in self.group {
            let name: Vec<_> =
                level.iter().filter(|word| !path.version.contains(word)).cloned().collect();
            let mut from = 0;
            while let Some(found) = find(&object[from..], &name) {
                let run = from + found.start..from + found.end;
                if let Some(run) = removable(&object, run.clone(), path.position(level).is_some()) {
                    object.drain(run);
                    break;
                }
                from = run.end;
            }
        }
        // `getInstance` among the `custom-instances`.
        let group = self.group.concat();
        if (1..group.len()).any(|start| is_same(&group[start..], &object)) {
            object.clear();
        }
        object
    }
}

/// What to remove of `object` for the group at `run`. In "parent goals" it must stay, and so it
/// must in "anti-affinity group", unless it `is_in_path` as a noun of its own.
fn removable(object: &[String], run: Range<usize>, is_in_path: bool) -> Option<Range<usize>> {
    let Some(before) = run.start.checked_sub(1).map(|at| &object[at]) else { return Some(run) };
    let is_head = object.get(run.end).is_none_or(|next| PREPOSITIONS.has(next));
    if PREPOSITIONS.has(before) {
        return is_head.then_some(run.start - 1..run.end);
    }
    let stands_alone = before.ends_with("ed") || STANDS_ALONE.has(before);
    ((is_in_path && !is_head) || stands_alone).then_some(run)
}

/// The verb that starts at `start`, with what belongs to it: `bulk update`, `create or update`.
pub(super) fn verb_at(words: &[String], start: usize) -> Option<Range<usize>> {
    let has_verb = |at: usize| words.get(at).is_some_and(|word| is_verb(word));
    let mut end = start + 1;
    if ADVERBS.has(words.get(start)?) && has_verb(end) {
        end += 1;
    } else if !has_verb(start) {
        return None;
    }
    if words.get(end).is_some_and(|word| word == "or" || word == "and") && has_verb(end + 1) {
        end += 2;
    }
    Some(start..end)
}

/// Where the main noun is: `keys` in `ssh keys for user`.
fn head(object: &[String]) -> Option<usize> {
    object.iter().position(|word| PREPOSITIONS.has(word)).unwrap_or(object.len()).checked_sub(1)
}

/// How many of the first `words` spell `name`.
fn opening(words: &[String], name: &[String]) -> Option<usize> {
    (1..=words.len().min(name.len() + 2)).find(|&length| is_same(&words[..length], name))
}

/// The first run of `words` that spells `name`.
fn find(words: &[String], name: &[String]) -> Option<Range<usize>> {
    (0..words.len()).find_map(|start| Some(start..start + opening(&words[start..], name)?))
}

pub(super) fn singular(noun: &[String]) -> Vec<String> {
    match noun.split_last() {
        Some((last, rest)) if !NOT_LISTS.has(last) => [rest, &[stem(last)]].concat(),
        _ => noun.to_vec(),
    }
}
