//! Decides which positionals a short command line has left to their settings.

use std::collections::HashMap;

use clap::ArgMatches;
use serde::de::IgnoredAny;

use super::fields::NamedFields;
use super::grammar::{Form, Spelling};
use crate::manifest::{Flag, Param};

/// The spellings of the positionals that take no word. A line with a word for each required
/// positional leaves out none. For each word that it lacks, one that has a setting is passed over,
/// the earliest first. It does not matter whether the setting has a value, so that a line means the
/// same on every machine.
pub(super) fn left_out(
    spellings: &[Spelling<'_>],
    matches: &ArgMatches,
    named: &NamedFields<'_>,
) -> Vec<String> {
    let positionals: Vec<_> = spellings.iter().filter(|it| it.form == Form::Positional).collect();
    // A record is what fills the rest then, so the words are for the first positionals.
    let names = [Some(Flag::Each.name().to_owned()), Flag::Each.long_name()];
    let is_each = names.iter().flatten().any(|it| matches.try_contains_id(it).unwrap_or(false));
    if is_each || positionals.iter().all(|it| it.param.setting.is_none()) {
        return Vec::new();
    }
    let count = |it: &Spelling<'_>| matches.indices_of(&it.text).map_or(0, Iterator::count);
    let in_json: HashMap<String, IgnoredAny> = matches
        .try_get_one::<String>(Flag::Input.name())
        .unwrap_or_default()
        .and_then(|json| serde_json::from_str(json).ok())
        .unwrap_or_default();
    let is_given_by_name = |param: &Param| {
        let mut flags = spellings.iter().filter(|it| it.form != Form::Positional);
        in_json.contains_key(&param.name)
            || named.include(param)
            || flags.any(|it| it.param.name == param.name && count(it) > 0)
    };

    let words: usize = positionals.iter().map(|it| count(it)).sum();
    let open = positionals.iter().filter(|it| it.param.required && !is_given_by_name(it.param));
    let mut lacking = open.count().saturating_sub(words);
    let mut left_out = Vec::new();
    for spelling in positionals.iter().filter(|it| it.param.setting.is_some()) {
        if is_given_by_name(spelling.param) {
            left_out.push(spelling.text.clone());
        } else if lacking > 0 {
            lacking -= 1;
            left_out.push(spelling.text.clone());
        }
    }
    left_out
}
