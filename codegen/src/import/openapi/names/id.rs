//! An operation ID without what a framework added to it.

use super::phrase_words;
use super::vocabulary::{ARTICLES, CLASS_SUFFIXES, FUNCTION_SUFFIXES, is_plain_verb};
use crate::import::words::{is_boilerplate, is_latin, stem, words};

#[derive(Default)]
pub(super) struct Id {
    /// The class or service that has the method: `Users` in `UsersController_findAll`.
    pub(super) owner: Vec<String>,
    pub(super) words: Vec<String>,
    /// How many of its first words are a prefix that its whole tag has.
    pub(super) noise: usize,
    /// Whether it has the form `issues/list-for-repo`, written to be read under its group.
    pub(super) is_command: bool,
    /// Whether it only repeats the method and the path, or is missing.
    pub(super) is_generated: bool,
}

impl Id {
    pub(super) fn new(id: &str, method: &str, path: &str) -> Self {
        let in_path = phrase_words(path);
        let id = if is_latin(id) { without_hashes(id, &in_path) } else { "" };
        let all = phrase_words(id);
        let method = [method.to_owned()];
        // FastAPI appends the path and the method, and others put them first.
        let unwrapped = all
            .strip_suffix(&[&in_path[..], &method].concat()[..])
            .or_else(|| {
                all.strip_prefix(&[&method, &in_path[..]].concat()[..]).filter(|_| id.contains('/'))
            })
            .filter(|own| !own.is_empty() && !in_path.is_empty());
        let mut parsed = match unwrapped {
            Some(own) => Self { words: own.to_vec(), ..Self::default() },
            None => Self::split(id),
        };
        parsed.drop_noise(&method[0], &in_path);

        let repeats_path = |word: &String| {
            ["by", "id"].contains(&word.as_str()) || in_path.iter().any(|it| stem(it) == stem(word))
        };
        parsed.is_generated = match parsed.words.split_first() {
            Some((verb, rest)) => {
                *verb == method[0] && parsed.owner.is_empty() && rest.iter().all(repeats_path)
            }
            None => true,
        };
        parsed
    }

    /// Parts `a/b`, `x.a.b` and `A_b` into an owner and a method.
    fn split(id: &str) -> Self {
        let is_once = |mark| id.matches(mark).count() == 1;
        let is_command = is_once('/');
        let is_class = is_once('_') && id.starts_with(|c: char| c.is_ascii_uppercase());
        let parts = if is_command {
            id.split_once('/')
        } else if is_class {
            id.split_once('_')
        } else {
            id.rsplit_once('.').filter(|_| !id.contains('/'))
        };
        let (owner, own) = parts.unwrap_or(("", id));
        let owner = phrase_words(owner.rsplit('.').next().unwrap_or_default());
        if owner.first().is_some_and(|word| is_plain_verb(word)) {
            return Self { words: phrase_words(id), ..Self::default() };
        }
        Self { owner, words: phrase_words(own), is_command, ..Self::default() }
    }

    fn drop_noise(&mut self, method: &str, in_path: &[String]) {
        let is_class_suffix =
            |word: &mut String| CLASS_SUFFIXES.has(word) && !in_path.contains(word);
        self.owner.pop_if(is_class_suffix);
        if self.is_command {
            return;
        }
        if let Some(own) = self.words.strip_suffix(&words(&format!("using {method}"))[..]) {
            self.words.truncate(own.len());
        }
        let is_noise = |word: &String| {
            word == "controller" && !in_path.iter().any(|it| it.contains("controller"))
                || ARTICLES.has(word) && !in_path.contains(word)
                || is_boilerplate(word) && in_path.contains(word) && word != "api"
        };
        self.words.retain(|word| !is_noise(word));
        if self.words.len() > 1 && self.words[0] == "api" && in_path.first() == self.words.first() {
            self.words.remove(0);
        }
        let is_said = |word: &str| in_path.iter().any(|it| it.contains(word));
        self.words.pop_if(|word| FUNCTION_SUFFIXES.has(word) && !is_said(word));
        // Generators count their duplicates, as in `Revoke2`.
        if let Some(last) = self.words.last_mut().filter(|last| !in_path.contains(last))
            && let Some(word) = last.strip_suffix(|c: char| c.is_ascii_digit())
            && word.ends_with(|c: char| c.is_ascii_alphabetic())
            && (word.len() > 3 || is_plain_verb(word))
        {
            last.pop();
        }
    }
}

/// Without the counters and hashes at its end, as in `find_1` and `list.29d5`.
fn without_hashes<'a>(mut id: &'a str, in_path: &[String]) -> &'a str {
    loop {
        let (rest, last) = id.rsplit_once(['_', '-', '.']).unwrap_or(("", id));
        let is_hash = last.chars().all(|c| c.is_ascii_hexdigit())
            && last.contains(|c: char| c.is_ascii_digit())
            && (last.len() >= 4 || last.chars().all(|c| c.is_ascii_digit()));
        if !is_hash || in_path.iter().any(|word| word == last) {
            return id;
        }
        id = rest;
    }
}
