//! What could come next on a half-typed command line. Only the command that it names is built.

use agent_cli_codegen::text::{one_line, shorten};
use agent_cli_codegen::usage::{element, is_switch, variants};

use super::api_values;
use super::grammar::{self, Form};
use super::resolve::{self, Intent};
use super::{parse, setting_flags};
use crate::call::Context;
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::place::Place;
use crate::host::Caller;
use crate::manifest::{Command, Flag, Param, split_name};
use crate::present::Format;
use crate::schema::{Kind, Schema, Types};

/// Marks the cursor, so that the word there survives splitting even if it is empty.
const CURSOR: char = '\0';
const LONGEST_ABOUT: usize = 80;

/// A word to offer. Neither part holds a control character.
pub(crate) struct Candidate {
    pub(crate) word: String,
    pub(crate) about: String,
}

/// A flag that may be typed here.
struct TypableFlag {
    offer: Candidate,
    is_shown: bool,
    /// The values to offer, or `None` for a switch.
    values: Option<Vec<Candidate>>,
}

/// The last word of `line`, which ends at the cursor, and the offers that start with it.
pub(crate) async fn completions(cx: &Context, line: &str) -> (String, Vec<Candidate>) {
    let app = cx.app();
    let Some((before, typed)) = split(line) else { return Default::default() };
    let mut offers = match resolve::intent(app, &before, Format::Text) {
        Ok(Intent::GroupHelp(group)) => {
            let flags =
                Flag::ALL.iter().map(|&flag| framework(flag, flag.name(), flag == Flag::Help));
            let children = app.registry.children(&group.name).unwrap_or_default();
            let names =
                children.iter().map(|it| Candidate::new(split_name(&it.name).1, &it.summary));
            next_word(flags.chain(settings(app, None)).collect(), &before, &typed, |_| {
                names.collect()
            })
        }
        Ok(Intent::Run(loaded, rest)) => {
            // Boxed, so that the whole pipeline is no part of every completion's future.
            let from_api = Box::pin(api_values::offers(cx, &loaded, &rest, &typed)).await;
            if from_api.is_empty() {
                let mut flags = flags_of(&loaded);
                flags.extend(settings(app, Some(&loaded.definition.command)));
                add_fields(&mut flags, &loaded, &rest, &typed);
                next_word(flags, &rest, &typed, |index| positional(&loaded, index))
            } else {
                from_api
            }
        }
        _ => Vec::new(),
    };
    offers.retain(|Candidate { word, .. }| {
        !word.is_empty() && word.starts_with(&typed) && !word.contains(char::is_control)
    });
    (typed, offers)
}

/// Whether the last word of `line` is the value of an argument that is surely no path.
pub(crate) fn excludes_files(app: &App, line: &str) -> bool {
    let Some((before, typed)) = split(line) else { return false };
    let Ok(Intent::Run(loaded, mut words)) = resolve::intent(app, &before, Format::Text) else {
        return false;
    };
    let flag = typed.split_once('=').filter(|_| typed.starts_with('-'));
    words.push(flag.map_or_else(|| CURSOR.to_string(), |(flag, _)| format!("{flag}={CURSOR}")));
    let Ok((input, ..)) = parse(app, &loaded, &words, Caller::Program) else { return false };
    let is_at_cursor = |param: &&Param| {
        input.args.get(&param.name).is_some_and(|it| api_values::holds(it, &CURSOR.to_string()))
    };
    let Some(param) = loaded.definition.command.params.iter().find(is_at_cursor) else {
        return false;
    };
    match element(&param.schema, &loaded.types).kind {
        // A handler may open any text as a path, but a route only sends it.
        Kind::String { .. } => param.location.is_some() || param.complete.is_some(),
        Kind::Integer(_) | Kind::Number(_) | Kind::Enum(_) => true,
        _ => false,
    }
}

/// The words after the program's name, and the one at the cursor, whose quote may still be open.
fn split(line: &str) -> Option<(Vec<String>, String)> {
    let closed = |quote| shlex::split(&format!("{line}{CURSOR}{quote}"));
    let words = ["", "'", "\""].into_iter().find_map(closed)?;
    let [_program, before @ .., last] = &words[..] else { return None };
    Some((before.to_vec(), last.strip_suffix(CURSOR)?.to_owned()))
}

/// `positional` is given the number of positional words among `before`.
fn next_word(
    flags: Vec<TypableFlag>,
    before: &[String],
    typed: &str,
    positional: impl FnOnce(usize) -> Vec<Candidate>,
) -> Vec<Candidate> {
    let values_of = |word: &str| flags.iter().find(|it| it.offer.word == word)?.values.as_ref();
    let prefixed = |prefix: &str, values: &[Candidate]| {
        values.iter().map(|it| Candidate::new(format!("{prefix}{}", it.word), &it.about)).collect()
    };
    let mut count = 0;
    let mut words = before.iter();
    while let Some(word) = words.next() {
        if word == "--" {
            return positional(count + words.len());
        }
        match values_of(word) {
            Some(values) if words.next().is_none() => return prefixed("", values),
            None if !word.starts_with('-') => count += 1,
            _ => {}
        }
    }
    if !typed.starts_with('-') {
        return positional(count);
    }
    if let Some((flag, _)) = typed.split_once('=') {
        return values_of(flag).map_or_else(Vec::new, |it| prefixed(&format!("{flag}="), it));
    }
    flags.into_iter().filter(|flag| flag.is_shown).map(|flag| flag.offer).collect()
}

fn flags_of(loaded: &Loaded) -> Vec<TypableFlag> {
    let (command, types) = (&loaded.definition.command, &loaded.types);
    let own = |word: String, param: &Param, is_shown| TypableFlag {
        offer: Candidate::new(word, &param.schema.description),
        is_shown,
        values: (!is_switch(param, types)).then(|| values(&param.schema, types)),
    };
    let long = grammar::spellings(command, types).into_iter().filter_map(|it| {
        let is_shown = it.form == Form::Main && it.param.deprecated.is_none();
        // To `next_word`, a flag that it does not know is a switch.
        let is_listed = !matches!(it.form, Form::Positional | Form::Empty);
        is_listed.then(|| own(it.text, it.param, is_shown))
    });
    let short =
        command.params.iter().filter_map(|it| Some(own(format!("-{}", it.short?), it, false)));
    let shared = Flag::ALL
        .iter()
        .map(|&flag| framework(flag, &flag.name_for(command), flag.is_shown_for(command)));
    long.chain(short).chain(shared).collect()
}

/// Adds the dotted flags that are on the line or go on from `typed`, and the fields for `--unset`.
fn add_fields(flags: &mut Vec<TypableFlag>, loaded: &Loaded, before: &[String], typed: &str) {
    let types = &loaded.types;
    let command = &loaded.definition.command;
    let dotted = |word: String, place: &Place<'_>, is_shown| {
        let schema = place.schema();
        let takes_value = !place.is_boolean();
        let values = takes_value.then(|| values(&schema, types));
        TypableFlag { offer: Candidate::new(word, &schema.description), is_shown, values }
    };
    let with_value = typed.split_once('=').map(|(flag, _)| flag);
    for word in before.iter().map(String::as_str).chain(with_value) {
        let place = word.strip_prefix("--").and_then(|name| Place::find(loaded, name, false).ok());
        let place = place.filter(|it| !it.keys.is_empty() && !word.contains('='));
        flags.extend(place.map(|place| dotted(word.to_owned(), &place, false)));
    }
    if let Some(start) = typed.strip_prefix("--") {
        let inner = places_from(loaded, start).into_iter().filter(|it| !it.keys.is_empty());
        flags.extend(inner.map(|place| dotted(format!("--{}", place.name), &place, true)));
    }
    let unset = format!("--{}", Flag::Unset.name_for(command));
    if let Some(flag) = flags.iter_mut().find(|flag| flag.offer.word == unset) {
        let start = typed.rsplit('=').next().unwrap_or(typed);
        let places = places_from(loaded, start).into_iter().filter(|it| it.can_be_null(command));
        flag.values =
            Some(places.map(|it| Candidate::new(&it.name, &it.schema().description)).collect());
    }
}

/// The places whose names go on from `start` to the next dot. Once a key is begun, also those one
/// level further, so that the shell does not end the word where it could go on.
fn places_from<'a>(loaded: &'a Loaded, start: &str) -> Vec<Place<'a>> {
    let params = &loaded.definition.command.params;
    let mut places = match start.rsplit_once('.') {
        Some((outer, _)) => {
            Place::find(loaded, outer, false).map(|it| it.fields()).unwrap_or_default()
        }
        None => params.iter().map(|param| Place::of(param, &loaded.types)).collect(),
    };
    places.retain(|place| place.name.starts_with(start));
    if !start.is_empty() && !start.ends_with('.') {
        let inner: Vec<_> = places.iter().flat_map(Place::fields).collect();
        places.extend(inner);
    }
    places
}

fn framework(flag: Flag, name: &str, is_shown: bool) -> TypableFlag {
    let values = match flag {
        Flag::OutputFormat => Some(Format::NAMES.map(|(name, _)| Candidate::new(name, "")).into()),
        _ => flag.value_name().map(|_| Vec::new()),
    };
    TypableFlag { offer: Candidate::new(format!("--{name}"), flag.help()), is_shown, values }
}

/// A flag that was typed before the command's name has its longer name by now.
fn settings(app: &App, command: Option<&Command>) -> Vec<TypableFlag> {
    let typable = |name: String, about: &str, is_shown| TypableFlag {
        offer: Candidate::new(format!("--{name}"), about),
        is_shown,
        values: Some(Vec::new()),
    };
    let shown =
        setting_flags::shown(app, command).map(|(it, name)| typable(name, &it.description, true));
    shown
        .chain(app.about.setting_flags.iter().map(|it| typable(it.long_flag(), "", false)))
        .collect()
}

fn positional(loaded: &Loaded, index: usize) -> Vec<Candidate> {
    let mut params = loaded.definition.command.ordered_params();
    params.retain(|param| param.position.is_some());
    let list = params.last().filter(|last| loaded.types.items(&last.schema).is_some());
    params.get(index).or(list).map_or_else(Vec::new, |param| values(&param.schema, &loaded.types))
}

fn values(schema: &Schema, types: &Types) -> Vec<Candidate> {
    variants(schema, types).iter().map(|it| Candidate::new(it.label(), &it.description)).collect()
}

impl Candidate {
    pub(super) fn new(word: impl Into<String>, about: &str) -> Self {
        Self { word: word.into(), about: shorten(&one_line(about), LONGEST_ABOUT).into_owned() }
    }
}
