//! The names that a person would give an operation, from its tag, ID, summary and path.

use std::collections::HashSet;

use super::Source;
use super::document::Document;
use crate::import::naming::Wishes;
use crate::import::words::{is_boilerplate, is_plural, singular, without, words};
use crate::import::{list, text};
use crate::manifest::{Command, Method};
use crate::text::placeholders;

const ARTICLES: &[&str] = &["a", "an", "the", "all"];
const LONGEST_SUMMARY: usize = 6;

/// Whether tags say anything in this document.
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

    pub(super) fn wishes(
        &self,
        source: &Source<'_>,
        command: &Command,
        document: &Document,
    ) -> Wishes {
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
        let mut wishes = Vec::new();
        if !is_mechanical(id, source) {
            wishes.extend(by_id(id, &group, source));
        } else if tag.is_some() && !id.is_empty() {
            wishes.extend(by_summary(text(source.operation, "summary"), &group));
        }
        let last = placeholders(source.path).last().map(words).unwrap_or_default();
        let fragment = words(source.path.split_once('#').unwrap_or_default().1);
        wishes.push([by_path.clone(), fragment].concat());
        wishes.extend((!last.is_empty()).then(|| [by_path, vec!["by".to_owned()], last].concat()));
        wishes.push([words(source.method), words(source.path)].concat());
        let mut words: Vec<_> =
            wishes.into_iter().filter(|wish| !wish.is_empty()).map(|wish| wish.join("-")).collect();
        words.dedup();
        Wishes { group: group.join("-"), words }
    }
}

fn tag(source: &Source<'_>) -> Vec<String> {
    words(list(source.operation, "tags").first().and_then(|tag| tag.as_str()).unwrap_or_default())
}

/// The segments of a path that say something. In `{id}:cancel` and `users.json`, that is one word.
fn nouns(path: &str) -> Vec<Vec<String>> {
    let literal: String =
        path.split(['#', '?']).next().unwrap_or_default().split(['{', '}']).step_by(2).collect();
    let segments = literal.split(['/', ':']).skip_while(|it| it.is_empty() || is_boilerplate(it));
    let segments = segments
        .filter(|it| !is_boilerplate(it) || it.len() > 3)
        .map(|it| words(it.trim_end_matches(".json")));
    segments.filter(|noun| !noun.is_empty()).collect()
}

/// Whether the ID only repeats the method and the path, as generated ones do.
fn is_mechanical(id: &str, source: &Source<'_>) -> bool {
    let spelled = |text: &str| -> Vec<_> {
        words(text).into_iter().filter(|it| it != "by" && !is_boilerplate(it)).collect()
    };
    let anonymous = source.path.split(['{', '}']).step_by(2).collect::<Vec<_>>().join(" id ");
    let is_made_of = |path: &str| spelled(id) == spelled(&format!("{} {path}", source.method));
    words(id).is_empty() || is_made_of(source.path) || is_made_of(&anonymous)
}

/// With as few of the group's words as possible first.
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
    let wishes = [shortest, short, bare, full, words(id)];
    wishes.into_iter().filter(|wish| !without(wish, group).is_empty()).collect()
}

fn by_summary(summary: &str, group: &[String]) -> Vec<Vec<String>> {
    let mut summary = words(summary);
    summary.retain(|word| !ARTICLES.contains(&word.as_str()));
    // "Deletes a pet" becomes "delete".
    summary.iter_mut().take(1).for_each(|verb| *verb = singular(verb));
    let short = shortened(&summary, group);
    [short, summary].into_iter().filter(|wish| wish.len() <= LONGEST_SUMMARY).collect()
}

/// Without the group's words, unless that leaves a phrase hanging, as in `list-for`.
fn shortened(phrase: &[String], group: &[String]) -> Vec<String> {
    const LINKS: &[&str] = &["for", "to", "from", "of", "in", "on", "with", "by", "into", "and"];
    let mut short = without(phrase, group);
    if short.len() < phrase.len() && short.last().is_some_and(|last| LINKS.contains(&last.as_str()))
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
    let singly = |nouns: &[Vec<String>]| -> Vec<String> {
        let single = |noun: &Vec<String>| {
            noun.split_last().map(|(last, rest)| [rest, &[singular(last)]].concat())
        };
        nouns.iter().filter_map(single).flatten().collect()
    };
    let method = serde_json::from_value(source.method.to_uppercase().into()).unwrap_or_default();
    let (verb, is_many) = match (method, nouns.split_last()) {
        // `POST /invoices/{id}/pay` and `GET /invoices/search` say what they do.
        (Method::Post, Some((action, rest))) if !is_item && !is_collection => {
            return [action.clone(), singly(rest)].concat();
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
        Some((last, rest)) if is_many => [singly(rest), last.clone()].concat(),
        _ => singly(nouns),
    };
    [words(verb), subject].concat()
}
