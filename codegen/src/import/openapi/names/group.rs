//! The group of an operation: its tag where that helps, or else its path's resource.

use std::collections::{HashMap, HashSet};

use super::vocabulary::{CLASS_SUFFIXES, VAGUE};
use super::{Facts, phrase_words};
use crate::import::words::{is_boilerplate, is_latin, is_same, is_version, stem};
use crate::manifest::RESERVED_WORDS;

/// A tag with most of the operations and this many resources is the whole API, and no group.
const RESOURCES_OF_A_HUGE_TAG: usize = 5;
const LEVEL_MARKS: [char; 3] = ['/', '.', '>'];

/// The words of each level, outermost first.
pub(super) type Levels = Vec<Vec<String>>;

#[derive(Default)]
struct Tag<'a> {
    operations: usize,
    resources: HashSet<&'a [String]>,
    /// The words of its name that none of its paths and IDs has.
    unused_words: Vec<String>,
}

/// How a document uses its tags.
#[derive(Default)]
pub(super) struct Tags {
    count: usize,
    /// Those that are too large to be a group.
    huge: HashSet<String>,
    /// Those whose operations all have one resource.
    single: HashSet<String>,
    /// Those that are a heading or a product's name, in words that the API itself does not use.
    prose: HashSet<String>,
    /// How many tags start with each level.
    outer_levels: HashMap<String, usize>,
    /// The resources that several services have, such as `/dns/v1/zones` and `/vm/v1/zones`.
    shared_resources: HashSet<Vec<String>>,
}

impl Tags {
    pub(super) fn of(operations: &[Facts]) -> Self {
        let mut tags = HashMap::<&str, Tag<'_>>::new();
        let mut services = HashMap::new();
        let mut survey = Self::default();
        for facts @ Facts { tag, path, .. } in operations {
            let new = || Tag { unused_words: survey.heading(tag), ..Tag::default() };
            let tag = tags.entry(tag).or_insert_with(new);
            tag.operations += 1;
            tag.unused_words.retain(|word| !facts.spells(word));
            if let Some(noun) = path.collection() {
                tag.resources.insert(&noun.words);
                if *services.entry(&noun.words).or_insert(&path.service) != &path.service {
                    survey.shared_resources.insert(noun.words.clone());
                }
            }
        }
        survey.count = tags.len();
        for (&name, tag) in &tags {
            let has_most = tag.operations * 2 > operations.len();
            if tag.resources.len() == 1 {
                survey.single.insert(name.to_owned());
            } else if tags.len() == 1
                || (has_most && tag.resources.len() >= RESOURCES_OF_A_HUGE_TAG)
            {
                survey.huge.insert(name.to_owned());
            }
            let heading = survey.heading(name);
            let has_remark = name.contains('(') && heading == phrase_words(name);
            if heading.len() > 1 && (has_remark || !tag.unused_words.is_empty()) {
                survey.prose.insert(name.to_owned());
            }
            *survey.outer_levels.entry(outer_level(name).to_owned()).or_default() += 1;
        }
        survey
    }

    /// The words of a tag that is written as a heading, with spaces. Any other has none.
    fn heading(&self, tag: &str) -> Vec<String> {
        let is_heading = tag.contains(' ') && !tag.contains(LEVEL_MARKS);
        if is_heading { self.levels(tag).concat() } else { Vec::new() }
    }

    pub(super) fn has_one_resource(&self, tag: &str) -> bool {
        self.single.contains(tag)
    }

    /// The group that a tag stands for. `admin/users` is nested if other tags are under `admin`.
    pub(super) fn levels(&self, tag: &str) -> Levels {
        if !is_latin(tag) {
            return Levels::new();
        }
        let remark = tag.split_once(" (").filter(|(_, remark)| {
            phrase_words(remark).iter().all(|word| VAGUE.has(word) || word == "deprecated")
        });
        let name = remark.map_or(tag, |(name, _)| name);
        let mut levels = Levels::new();
        for part in name.splitn(4, LEVEL_MARKS) {
            let mut words = phrase_words(part);
            if words.len() > 1 {
                words.pop_if(|last| is_class_suffix(last, part));
                words.retain(|word| !word.starts_with("api2"));
            }
            let is_repeat = levels.last().is_some_and(|outer| {
                is_same(outer, &words) || ["Functions", "Actions"].contains(&part)
            });
            if !is_repeat && !words.is_empty() {
                levels.push(words);
            }
        }
        let is_nested = self.outer_levels.get(outer_level(tag)).is_some_and(|tags| *tags > 1);
        if is_nested || levels.is_empty() { levels } else { vec![levels.concat()] }
    }

    pub(super) fn group(&self, facts: &Facts) -> Levels {
        let path = &facts.path;
        let tag = self.levels(&facts.tag);
        let words = tag.concat();
        let is_vague = is_vague(&tag);
        let Some(collection) = path.collection() else {
            return if is_vague { vec![vec!["root".to_owned()]] } else { tag };
        };
        // `apps_v1` is a version of a whole service.
        let is_service = words
            .split_last()
            .is_some_and(|(last, name)| is_version(last) && !is_same(name, &collection.words));
        let is_unrelated = self.count > 1 && !facts.mentions(&words);
        let is_elsewhere = (collection.is_collection && is_service)
            || ((collection.is_collection || collection.is_parent) && is_unrelated)
            || self.prose.contains(&facts.tag);
        // `configs` is free, where `config` is a built-in's.
        let is_taken =
            RESERVED_WORDS.contains(&words.concat().as_str()) && is_same(&words, &collection.words);
        if !is_vague && !is_elsewhere && !is_taken && !self.huge.contains(&facts.tag) {
            return tag;
        }
        let service = Some(&path.service)
            .filter(|it| !it.is_empty() && self.shared_resources.contains(&collection.words));
        let nouns = path.nouns[path.resource.clone()].iter().map(|noun| &noun.words);
        service.into_iter().chain(nouns).cloned().collect()
    }
}

impl Facts {
    /// Whether its path or ID has `word`, in any form and perhaps run together with others.
    fn spells(&self, word: &str) -> bool {
        let in_path = self.path.nouns.iter().flat_map(|noun| &noun.words).chain(&self.path.service);
        let word = stem(word);
        in_path.chain(&self.path.version).chain(&self.id.owner).chain(&self.id.words).any(|own| {
            let own = stem(own);
            own == word || (word.len() > 2 && own.contains(&word)) || is_start(&own, &word)
        })
    }

    /// Whether its path, ID or summary has one of `words`, perhaps cut short or run together.
    fn mentions(&self, words: &[String]) -> bool {
        let in_path = self.path.nouns.iter().flat_map(|noun| &noun.words).chain(&self.path.service);
        let own = in_path.chain(&self.id.owner).chain(&self.id.words).chain(&self.summary);
        let stems: Vec<_> = words.iter().map(|word| stem(word)).collect();
        own.map(|word| stem(word)).any(|own| {
            stems.iter().any(|word| *word == own || is_start(word, &own) || is_start(&own, word))
        })
    }
}

pub(super) fn is_vague(tag: &Levels) -> bool {
    tag.iter().flatten().all(|word| VAGUE.has(word) || is_boilerplate(word))
}

fn is_start(short: &str, long: &str) -> bool {
    short.len() > 2 && long.starts_with(short)
}

fn outer_level(tag: &str) -> &str {
    tag.split(LEVEL_MARKS).next().unwrap_or_default().trim()
}

/// `UserService` is a class, but "Terms of Service" is a subject.
fn is_class_suffix(word: &str, tag: &str) -> bool {
    CLASS_SUFFIXES.has(word)
        && (!tag.trim().contains(' ') || word.starts_with("api") || word == "controller")
}
