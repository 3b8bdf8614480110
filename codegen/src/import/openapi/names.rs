//! The names that a person would give an operation, from its tag, ID, summary and path.

use std::collections::HashSet;

use super::Source;
use super::document::Document;
use crate::import::naming::Candidates;
use crate::import::words::{is_boilerplate, is_plural, without, words};
use crate::import::{list, text};
use crate::manifest::{Command, Method};
use crate::text::{placeholders, replace_placeholders, singular};

const ARTICLES: &[&str] = &["a", "an", "the", "all"];
const LONGEST_SUMMARY: usize = 6;

/// Whether commands are grouped by tag. One tag for several resources would be no help.
pub(super) struct Grouping {
    uses_tags: bool,
}

impl Grouping {
    pub(super) fn of(sources: &[Source<'_>]) -> Self {
        let tags: HashSet<_> = sources.iter().map(tag).collect();
        let resources: HashSet<_> =
            sources.iter().map(|source| nouns(source.path).into_iter().next()).collect();
        Self { uses_tags: tags.len() > 1 || resources.len() == 1 }
    }

    pub(super) fn candidates(
        &self,
        source: &Source<'_>,
        command: &Command,
        document: &Document,
    ) -> Candidates {
        let mut nouns = nouns(source.path);
        let tag = Some(tag(source))
            .filter(|tag| self.uses_tags && !tag.is_empty() && tag != &["default"]);
        let group = tag
            .clone()
            .or_else(|| nouns.first().cloned())
            .unwrap_or_else(|| vec!["root".to_owned()]);
        let all_nouns = nouns.clone();
        if let Some(at) = nouns
            .iter()
            .position(|noun| noun.len() == group.len() && without(noun, &group).is_empty())
        {
            nouns.drain(..=at);
        }
        let is_list = command.route.as_ref().is_some_and(|it| it.paging.is_some())
            || document.types().items(&command.output).is_some();
        let by_path = by_path(source, &nouns, all_nouns.last(), is_list);

        let id = text(source.operation, "operationId");
        let mut candidates = Vec::new();
        if !is_generated(id, source) {
            candidates.extend(by_id(id, &group, source));
        } else if tag.is_some() && !id.is_empty() {
            candidates.extend(by_summary(text(source.operation, "summary"), &group));
        }
        let last = placeholders(source.path).last().map(words).unwrap_or_default();
        let fragment = words(source.path.split_once('#').unwrap_or_default().1);
        candidates.push([by_path.clone(), fragment].concat());
        candidates
            .extend((!last.is_empty()).then(|| [by_path, vec!["by".to_owned()], last].concat()));
        candidates.push([words(source.method), words(source.path)].concat());
        let mut words: Vec<_> =
            candidates.into_iter().filter(|it| !it.is_empty()).map(|it| it.join("-")).collect();
        words.dedup();
        Candidates { group: group.join("-"), words }
    }
}

fn tag(source: &Source<'_>) -> Vec<String> {
    words(list(source.operation, "tags").first().and_then(|tag| tag.as_str()).unwrap_or_default())
}

/// The words of each path segment that names something: `cancel` in `{id}:cancel`, and `users`
/// in `users.json`.
fn nouns(path: &str) -> Vec<Vec<String>> {
    let path = path.split_once("{?").map_or(path, |(before, _)| before);
    let literal = replace_placeholders(path.split(['#', '?']).next().unwrap_or_default(), "");
    let segments = literal.split(['/', ':']).skip_while(|it| it.is_empty() || is_boilerplate(it));
    let segments = segments
        .filter(|it| !is_boilerplate(it) || it.len() > 3)
        .map(|it| words(it.trim_end_matches(".json")));
    segments.filter(|noun| !noun.is_empty()).collect()
}

/// Whether the ID only repeats the method and the path, as generated ones do.
fn is_generated(id: &str, source: &Source<'_>) -> bool {
    let spelled = |text: &str| -> Vec<_> {
        words(text).into_iter().filter(|it| it != "by" && !is_boilerplate(it)).collect()
    };
    let with_ids = replace_placeholders(source.path, " id ");
    let is_made_of = |path: &str| spelled(id) == spelled(&format!("{} {path}", source.method));
    words(id).is_empty() || is_made_of(source.path) || is_made_of(&with_ids)
}

/// Names from the operation's ID. Those that repeat the fewest of the group's words come first.
fn by_id(id: &str, group: &[String], source: &Source<'_>) -> Vec<Vec<String>> {
    // `issues/list-for-repo` was written to be read under its group.
    if let Some((prefix, own)) = id.rsplit_once('/') {
        let own = without(&words(prefix), group).is_empty().then(|| words(own));
        return own.into_iter().chain([words(id)]).collect();
    }
    let mut full = words(id.rsplit('.').next().unwrap_or(id));
    // FastAPI appends the path and the method, and Springfox `UsingGET`.
    let suffixes = [
        [words(source.path), words(source.method)].concat(),
        [words("using"), words(source.method)].concat(),
    ];
    if let Some(own) = suffixes
        .iter()
        .find_map(|suffix| full.strip_suffix(suffix.as_slice()).filter(|it| !it.is_empty()))
    {
        full = own.to_vec();
    }
    let abbreviates = |word: &String| {
        word.len() > 2 && group.last().is_some_and(|last| last.starts_with(&singular(word)))
    };
    let mut bare = match full.split_first() {
        Some((first, rest)) if abbreviates(first) && !rest.is_empty() => rest.to_vec(),
        _ => full.clone(),
    };
    if bare.len() > 1 && bare[0] == "controller" {
        bare.remove(0);
    }
    let short = shortened(&bare, group);
    let shortest = short.strip_suffix(words("by id").as_slice()).unwrap_or(&short).to_vec();
    let candidates = [shortest, short, bare, full, words(id)];
    candidates.into_iter().filter(|it| !without(it, group).is_empty()).collect()
}

fn by_summary(summary: &str, group: &[String]) -> Vec<Vec<String>> {
    let mut summary = words(summary);
    summary.retain(|word| !ARTICLES.contains(&word.as_str()));
    // "Deletes a pet" becomes "delete".
    summary.iter_mut().take(1).for_each(|verb| *verb = singular(verb));
    let short = shortened(&summary, group);
    [short, summary].into_iter().filter(|it| it.len() <= LONGEST_SUMMARY).collect()
}

/// `phrase` without the group's words, and without a preposition that this leaves at its end.
fn shortened(phrase: &[String], group: &[String]) -> Vec<String> {
    const PREPOSITIONS: &[&str] =
        &["for", "to", "from", "of", "in", "on", "with", "by", "into", "and"];
    let mut short = without(phrase, group);
    if short.len() < phrase.len()
        && short.last().is_some_and(|last| PREPOSITIONS.contains(&last.as_str()))
    {
        short.pop();
    }
    short
}

/// `nouns` are those after the group's own; `last` is the path's last, even if that is the group's.
fn by_path(
    source: &Source<'_>,
    nouns: &[Vec<String>],
    last: Option<&Vec<String>>,
    is_list: bool,
) -> Vec<String> {
    let path = source.path.split(['#', '?']).next().unwrap_or_default();
    let is_item = path.trim_end_matches(".json").trim_end_matches('/').ends_with('}');
    let is_collection =
        !is_item && last.and_then(|noun| noun.last()).is_some_and(|word| is_plural(word));
    let singulars = |nouns: &[Vec<String>]| -> Vec<String> {
        let single = |noun: &Vec<String>| {
            noun.split_last().map(|(last, rest)| [rest, &[singular(last)]].concat())
        };
        nouns.iter().filter_map(single).flatten().collect()
    };
    let method = serde_json::from_value(source.method.to_uppercase().into()).unwrap_or_default();
    let (verb, is_many) = match (method, nouns.split_last()) {
        // `POST /invoices/{id}/pay` and `GET /invoices/search` say what they do.
        (Method::Post, Some((action, rest))) if !is_item && !is_collection => {
            return [action.clone(), singulars(rest)].concat();
        }
        (Method::Get, Some((action, rest))) if action == &["search"] => {
            return [action.clone(), rest.concat()].concat();
        }
        (Method::Get, _) if is_collection || (is_list && !is_item) => ("list", true),
        (Method::Post, _) if !is_item => ("create", false),
        (Method::Put, _)
            if source
                .item
                .get("patch")
                .or(source.item.get("post").filter(|_| is_item))
                .is_some() =>
        {
            ("replace", !is_item)
        }
        (Method::Post | Method::Put | Method::Patch, _) => ("update", !is_item),
        (Method::Head, _) => ("check", !is_item),
        (_, _) => (source.method, !is_item),
    };
    let subject = match nouns.split_last() {
        Some((last, rest)) if is_many => [singulars(rest), last.clone()].concat(),
        _ => singulars(nouns),
    };
    [words(verb), subject].concat()
}
