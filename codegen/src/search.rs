//! Finds commands from a few plain words.
//!
//! A command scores for each word of the query that it has. Rare words count for more, and so do
//! words in its name and summary. The fewer other words those two have, the higher it ranks.

use std::collections::HashMap;

use crate::manifest::Command;
use crate::text::{kebab, placeholders, singular};

/// Words that people use for each other. The first of each line stands for the rest.
const SYNONYMS: &[&[&str]] = &[
    &[
        "get", "show", "view", "fetch", "read", "retrieve", "describe", "inspect", "see", "look",
        "check",
    ],
    &["list", "all", "every", "which", "who", "enumerate", "browse"],
    &["create", "add", "new", "make", "open", "post", "start", "write", "publish"],
    &["update", "edit", "change", "modify", "set", "patch", "rename", "close"],
    &["delete", "remove", "destroy", "drop", "erase"],
    &["search", "find", "query"],
    &["cancel", "stop", "abort"],
    &["download", "save", "export"],
    &["authenticated", "my", "me", "mine", "own", "current", "i"],
    &["user", "someone", "somebody", "person", "people"],
];
const FILLERS: &[&str] = &[
    "a", "an", "the", "of", "for", "to", "in", "on", "at", "by", "from", "with", "and", "or", "is",
    "are", "that", "this", "it", "its", "as", "be", "do", "how", "what", "has", "have", "can",
    "up", "into", "one", "some",
];

/// A word's weight in each part of a command.
const TITLE: f64 = 1.0;
const SCOPE: f64 = 0.85;
const DETAIL: f64 = 0.35;
/// How much a match counts that is only a synonym, or a word's start.
const LOOSE: f64 = 0.7;
/// The factor for a command whose name has two words of the query as one.
const COMPOUND: f64 = 2.0;
/// Later words of a query are ignored.
const MOST_TERMS: usize = 32;

/// `commands` that match `query` at all, best first.
///
/// ```
/// use agent_cli_codegen::manifest::Command;
/// use agent_cli_codegen::search::rank;
///
/// let commands = ["orders list", "orders delete"].map(Command::new);
/// assert_eq!(rank(&commands, "remove an order")[0].name, "orders delete");
/// ```
pub fn rank<'a>(commands: impl IntoIterator<Item = &'a Command>, query: &str) -> Vec<&'a Command> {
    let documents: Vec<_> = commands.into_iter().map(Document::of).collect();
    let mut frequency: HashMap<&str, f64> = HashMap::new();
    for word in documents.iter().flat_map(|document| &document.title) {
        *frequency.entry(word).or_default() += 1.0;
    }
    let rarity_at = |count: f64| rarity(documents.len() as f64 / (count + 1.0));
    let mut terms = words(query);
    terms.truncate(MOST_TERMS);
    let compounds = compounds(query);
    let rarities: Vec<_> = terms
        .iter()
        .map(|term| {
            rarity_at(frequency.iter().map(|(word, count)| count * likeness(term, word)).sum())
        })
        .collect();

    let score = |document: &Document<'_>| {
        let best = |term: &str, words: &[String]| {
            words.iter().map(|word| likeness(term, word)).fold(0.0, f64::max)
        };
        let found = terms.iter().zip(&rarities).map(|(term, rarity)| {
            let parts =
                [(TITLE, &document.title), (SCOPE, &document.scope), (DETAIL, &document.detail)];
            rarity
                * parts
                    .map(|(weight, words)| weight * best(term, words))
                    .into_iter()
                    .fold(0.0, f64::max)
        });
        let weight =
            |word: &String| rarity_at(frequency.get(word.as_str()).copied().unwrap_or_default());
        let matched: f64 =
            document.title.iter().map(|word| weight(word) * best(word, &terms)).sum();
        let focus = matched / document.title.iter().map(weight).sum::<f64>().max(f64::EPSILON);
        let penalty =
            if document.command.deprecated.is_some() || document.command.local { 0.8 } else { 1.0 };
        let mut name = split(&document.command.name).map(stem);
        let bonus = if name.any(|word| compounds.contains(&word)) { COMPOUND } else { 1.0 };
        found.sum::<f64>() * (0.5 + focus) * penalty * bonus
    };
    let mut scored: Vec<_> = documents
        .iter()
        .map(|it| (score(it), it.command))
        .filter(|(score, _)| *score > 0.0)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, command)| command).collect()
}

struct Document<'a> {
    command: &'a Command,
    title: Vec<String>,
    /// What its path names, as `namespace` for the pods of one.
    scope: Vec<String>,
    detail: Vec<String>,
}

impl<'a> Document<'a> {
    fn of(command: &'a Command) -> Self {
        let params = command.params.iter().map(|param| param.name.as_str());
        let path = command.route.iter().map(|route| route.path.as_str());
        let opening = &command.description[..command.description.floor_char_boundary(200)];
        Self {
            command,
            title: words(&format!("{} {}", command.name, command.summary)),
            scope: words(&path.clone().flat_map(placeholders).collect::<Vec<_>>().join(" ")),
            detail: words(&params.chain(path).chain([opening]).collect::<Vec<_>>().join(" ")),
        }
    }
}

/// The distinct stems in `text`.
fn words(text: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for word in split(text) {
        let is_camel = word.is_ascii()
            && word[1..].contains(char::is_uppercase)
            && word.contains(char::is_lowercase);
        let spelled = if is_camel { kebab(word) } else { word.to_lowercase() };
        for stem in spelled.split('-').filter(|part| !FILLERS.contains(part)).map(stem) {
            if !found.contains(&stem) {
                found.push(stem);
            }
        }
    }
    found
}

/// The stem of each two neighbouring words as one, since `log in` means `login` and not `logout`.
fn compounds(query: &str) -> Vec<String> {
    let pairs = split(query).zip(split(query).skip(1)).take(MOST_TERMS);
    pairs.map(|(first, second)| stem(&[first, second].concat().to_lowercase())).collect()
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The singular, less a final `s` that it keeps when in doubt, as in `ids` and `apis`. A stem is
/// only compared with other stems, so it need not be a word.
fn stem(word: &str) -> String {
    let mut stem = singular(word);
    if stem.len() > 2 && stem.ends_with('s') && !stem.ends_with("ss") && !stem.ends_with("us") {
        stem.pop();
    }
    stem
}

/// 1 for equal stems, [`LOOSE`] for related ones, and otherwise 0.
fn likeness(a: &str, b: &str) -> f64 {
    let family = |word| SYNONYMS.iter().position(|family| family.contains(&word));
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    // `repo` for `repository`, `merge` for `merging`.
    let is_start = short.len() >= 3
        && long.starts_with(short.strip_suffix('e').filter(|it| it.len() > 3).unwrap_or(short));
    if a == b {
        1.0
    } else if is_start || family(a).is_some_and(|it| family(b) == Some(it)) {
        LOOSE
    } else {
        0.0
    }
}

/// Close to a logarithm. A real one would make every CLI load the system's maths library at
/// start-up.
fn rarity(share: f64) -> f64 {
    (1.0 + share).sqrt().sqrt().sqrt() - 1.0
}
