//! The names that a person would give an operation, from its tag, ID, summary and path.

mod group;
mod id;
mod path;
mod phrase;
mod shorter;
mod vocabulary;

use std::collections::HashMap;

use serde_json::Value;

use self::group::{Levels, Tags, is_vague};
use self::id::Id;
use self::path::{Noun, Path};
use self::phrase::{Phrasing, singular};
use self::vocabulary::{ARTICLES, WRAPPERS, imperative, is_plain_verb, is_verb};
use super::document::Document;
use super::extensions::MethodNames;
use super::{Source, extensions};
use crate::import::budget::NODE_BYTES;
use crate::import::naming::{Candidates, top_level};
use crate::import::words::{is_latin, is_same, words};
use crate::import::{Operation, entries, list, text};
use crate::manifest::{Command, join_name};
use crate::schema::{Kind, Schema};

/// No name needs more of an ID, a path or a summary, and the work on them stays bounded.
const MAX_WORDS: usize = 32;
const MAX_CHARACTERS: usize = 400;
const MAX_WRAPPERS: usize = 2;
/// Fewer may share their first words by chance.
const IDS_WITH_A_PREFIX: usize = 3;

/// What the document says about one operation.
struct Facts {
    /// In lower case.
    method: String,
    path: Path,
    id: Id,
    tag: String,
    tag_words: Vec<String>,
    /// Its first sentence, without articles, and with its verb as a command.
    summary: Vec<String>,
    /// The methods of its path.
    siblings: Vec<String>,
    /// Whether the PATCH of its path is called a partial update.
    has_partial_update: bool,
}

/// Names the operations of one document.
pub(super) struct Namer {
    operations: Vec<Facts>,
    tags: Tags,
    stated: MethodNames,
    has_nouns_first: bool,
    /// How many operations differ only in their path's version.
    versions: HashMap<String, usize>,
}

impl Facts {
    fn new(source: &Source<'_>, document: &Document) -> Self {
        let operation = document.follow(source.operation).unwrap_or(source.operation);
        let method = source.method.to_ascii_lowercase();
        let id = text(operation, "operationId");
        let tag = list(operation, "tags").first().and_then(Value::as_str).unwrap_or_default();
        let patch_id = text(&source.item["patch"], "operationId");
        Self {
            path: Path::new(source.path),
            id: Id::new(id, &method, source.path),
            tag: tag.to_owned(),
            tag_words: phrase_words(tag),
            summary: summary_words(text(operation, "summary"), id),
            siblings: entries(source.item).take(MAX_WORDS).map(|(key, _)| key.to_owned()).collect(),
            has_partial_update: patch_id.contains("artial"),
            method,
        }
    }

    fn endpoint_without_version(&self) -> String {
        let nouns = self.path.nouns.iter().map(|noun| (&noun.words, noun.is_keyed));
        format!("{} {:?} {:?}", self.method, self.path.service, nouns.collect::<Vec<_>>())
    }
}

impl Namer {
    pub(super) fn new(sources: &[Source<'_>], document: &Document) -> Self {
        let mut operations: Vec<_> = sources.iter().map(|it| Facts::new(it, document)).collect();
        let mut paths: Vec<_> =
            operations.iter_mut().map(|it| std::mem::take(&mut it.path)).collect();
        let ids: Vec<_> = operations.iter().map(|it| &it.id.words[..]).collect();
        path::survey(&mut paths, &ids);

        let mut versions = HashMap::new();
        let mut lead_of_nouns = 0_isize;
        for (facts, path) in operations.iter_mut().zip(paths) {
            facts.path = path;
            *versions.entry(facts.endpoint_without_version()).or_default() += 1;
            let mut words = facts.id.owner.iter().chain(&facts.id.words);
            match words.position(|word| is_plain_verb(word)) {
                Some(0) => lead_of_nouns -= 1,
                Some(_) => lead_of_nouns += 1,
                None => {}
            }
        }
        drop_shared_prefixes(&mut operations);
        let tags = Tags::of(&operations);
        let stated = MethodNames::new(document.root());
        Self { operations, tags, stated, has_nouns_first: lead_of_nouns > 0, versions }
    }

    /// The name of the group that `tag` stands for.
    pub(super) fn group_of_tag(&self, tag: &str) -> String {
        group_name(&self.tags.levels(tag))
    }

    /// `command`, read from the source at `index`, with the names that it could have.
    pub(super) fn operation(
        &self,
        index: usize,
        source: &Source<'_>,
        mut command: Command,
        document: &Document,
    ) -> Operation {
        let candidates = self.candidates(index, source, &command, document);
        let hidden = extensions::apply(document, source, &mut command);
        Operation { command, candidates, hidden }
    }

    fn candidates(
        &self,
        index: usize,
        source: &Source<'_>,
        command: &Command,
        document: &Document,
    ) -> Candidates {
        let facts = &self.operations[index];
        let operation = document.follow(source.operation).unwrap_or(source.operation);
        let stated_group = extensions::group(operation);
        let group = stated_group.clone().unwrap_or_else(|| self.tags.group(facts));
        let phrasing = Phrasing {
            facts,
            group: &group,
            returns_list: command.route.as_ref().is_some_and(|it| it.paging.is_some())
                || document.types().items(&command.output).is_some(),
            returns_one: facts.method == "get"
                && facts.path.nouns.last().is_some_and(Noun::is_plural)
                && is_one_object(document, &command.output, MAX_WRAPPERS),
            has_nouns_first: self.has_nouns_first,
            has_group_to_itself: self.tags.has_one_resource(&facts.tag),
        };
        let stated = self.stated.of(operation);
        let phrases = self.phrases(&phrasing, text(operation, "operationId"), source.path);
        let group_name = group_name(&group);
        let name = |phrase: &Vec<String>| match group_name.as_str() {
            "" => top_level(&phrase.join("-")),
            group => join_name(group, &phrase.join("-")),
        };
        let mut names: Vec<_> = stated.iter().chain(&phrases).map(name).collect();
        // `search`, and not `search search`.
        if let [level] = &group[..]
            && stated.is_none()
            && phrases.first() == Some(level)
        {
            names.insert(0, group_name.clone());
        }
        let is_plain = stated.is_none() && stated_group.is_none();
        if let Some(name) =
            self.by_tag_and_verb(facts, text(operation, "operationId")).filter(|_| is_plain)
        {
            names.insert(0, name);
            return Candidates::new(names).tagged(&facts.tag);
        }
        let best = phrases.first().filter(|_| stated.is_none() && !facts.id.is_command);
        let shorter = best.and_then(|it| phrasing.in_words_of_path(it)).as_ref().map(name);
        Candidates::new(names).or_shorter(shorter).stated(stated.is_some()).tagged(&facts.tag)
    }

    /// An ID that is only a verb was written to be read after its tag. A bare `delete` is too easily
    /// mistaken for that of the group's own item.
    fn by_tag_and_verb(&self, facts: &Facts, id: &str) -> Option<String> {
        let tag = self.tags.levels(&facts.tag);
        let is_only_a_verb = is_verb(id) && !facts.tag_words.iter().any(|word| word == id);
        let is_telling = is_only_a_verb && !is_vague(&tag) && facts.method != "delete";
        is_telling.then(|| join_name(&group_name(&tag), id))
    }

    /// The choices for an operation's own word, best first. The later ones tell rivals apart.
    fn phrases(&self, phrasing: &Phrasing<'_>, id: &str, template: &str) -> Vec<Vec<String>> {
        let Facts { method, path, .. } = phrasing.facts;
        let id_is_command = phrasing.facts.id.is_command;
        let by_summary = phrasing.by_summary();
        let by_path = phrasing.by_path();
        let full = phrasing
            .by_id()
            .filter(|it| id_is_command || !phrasing.lacks_object(it))
            .or_else(|| by_summary.clone().filter(|_| phrasing.prefers_summary(&by_path)))
            .unwrap_or_else(|| by_path.clone());
        let best = if id_is_command { &full } else { without_key(&full, path) };
        let is_bulk =
            best.len() == 1 && !path.is_item && !["get", "post"].contains(&method.as_str());
        let last_noun = path.nouns.last().map(|noun| [&by_path[..1], &noun.words].concat());
        let with = |link: &str, detail: &[String]| {
            let is_new = !detail.is_empty() && !best.ends_with(detail);
            is_new.then(|| [best, &words(link), detail].concat())
        };
        let has_twin = self.versions.get(&phrasing.facts.endpoint_without_version()) > Some(&1);
        let parent = phrasing.group_in_path().and_then(|at| path.nouns[..at].last());
        let phrases = [
            Some(best.to_vec()),
            with("", &path.version).filter(|_| has_twin),
            Some(full.clone()),
            with("", &words("many"))
                .filter(|_| is_bulk && path.nouns.last().is_some_and(Noun::is_plural)),
            parent.and_then(|noun| {
                with(if noun.is_keyed { "for" } else { "" }, &singular(&noun.words))
            }),
            with("by", &path.key).filter(|_| path.is_item && !best.iter().any(|it| it == "by")),
            Some(by_path),
            by_summary,
            last_noun,
            is_latin(id).then(|| phrase_words(id)),
            Some([words(method), phrase_words(template)].concat()),
        ];
        let mut phrases: Vec<_> = phrases.into_iter().flatten().collect();
        phrases.retain(|phrase| !phrase.is_empty());
        phrases.iter_mut().for_each(Vec::dedup);
        if id_is_command {
            return phrases;
        }
        phrases
            .into_iter()
            .flat_map(|it| [phrasing.without_repeats(&it), Some(it)])
            .flatten()
            .collect()
    }
}

/// Drops what all the IDs of a tag have before their verb, as `shop` in `shop_list_orders`. An ID
/// with nothing after its verb keeps it, as its object.
fn drop_shared_prefixes(operations: &mut [Facts]) {
    let prefix = |id: &Id| {
        let verb = id.words.iter().position(|word| is_verb(word)).unwrap_or(0);
        id.words[..verb].to_vec()
    };
    let mut prefixes = HashMap::<String, Vec<_>>::new();
    for facts in operations.iter() {
        prefixes.entry(facts.tag.clone()).or_default().push(prefix(&facts.id));
    }
    prefixes.retain(|_, all| all.len() >= IDS_WITH_A_PREFIX && all.iter().all(|it| *it == all[0]));
    for Facts { id, tag, .. } in operations {
        if let Some([prefix, ..]) = prefixes.get(tag).map(Vec::as_slice)
            && id.words.len() > prefix.len() + 1
        {
            id.noise = prefix.len();
        }
    }
}

/// Whether `schema` is an object that surely holds no list, even inside a wrapper such as `data`.
fn is_one_object(document: &Document, schema: &Schema, wrappers: usize) -> bool {
    let types = document.types();
    let fields = types.fields(schema);
    document.budget.spend(fields.len() * NODE_BYTES);
    !fields.is_empty()
        && fields.iter().all(|field| {
            if WRAPPERS.has(&field.name) {
                return wrappers > 0 && is_one_object(document, &field.schema, wrappers - 1);
            }
            match &types.resolve(&field.schema).kind {
                Kind::Array { .. } | Kind::Any => false,
                Kind::Union(choices) => choices.iter().all(|it| types.items(it).is_none()),
                _ => true,
            }
        })
}

/// Without a closing `by id` or `by name`, where the path only has that as its key.
fn without_key<'a>(phrase: &'a [String], path: &Path) -> &'a [String] {
    let Some(by) = phrase.iter().rposition(|word| word == "by").filter(|&at| at > 0) else {
        return phrase;
    };
    let key = phrase[by + 1..].concat();
    let is_spelled_out = path.nouns.last().is_some_and(|noun| noun.words.concat().ends_with(&key));
    let is_key = path.is_item && !is_spelled_out && path.key.concat().ends_with(&key);
    if key == "id" || is_key { &phrase[..by] } else { phrase }
}

fn group_name(group: &Levels) -> String {
    let mut levels = group.iter().map(|level| level.join("-"));
    let outer = top_level(&levels.next().unwrap_or_default());
    levels.fold(outer, |name, level| join_name(&name, &level))
}

/// The first words of `text`.
pub(super) fn phrase_words(text: &str) -> Vec<String> {
    let end = text.char_indices().nth(MAX_CHARACTERS).map_or(text.len(), |(at, _)| at);
    let mut words = words(&text[..end]);
    words.truncate(MAX_WORDS);
    words
}

fn summary_words(summary: &str, id: &str) -> Vec<String> {
    let sentence = summary.split(['(', ',', '\n']).next().unwrap_or_default();
    let mut sentence = sentence.split(". ").next().unwrap_or_default();
    // A comment in Go opens with the name of its method: "Range gets the keys".
    if let Some((first, rest)) = sentence.split_once(' ')
        && id.contains(&format!("_{first}"))
        && rest.split(' ').next().is_some_and(|it| !is_verb(it) && imperative(it).is_some())
    {
        sentence = rest;
    }
    let mut words = if is_latin(sentence) { phrase_words(sentence) } else { Vec::new() };
    words.retain(|word| !ARTICLES.has(word));
    if let [first, rest @ ..] = &mut words[..]
        && (!rest.is_empty() || is_verb(first))
        && let Some(verb) = imperative(first)
    {
        *first = verb;
    }
    if words.len() > 1 && is_same(&words[..1], &["create".to_owned()]) && words[1] == "new" {
        words.remove(1);
    }
    words
}
