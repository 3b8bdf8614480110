//! Turns the words after a command's name into arguments and framework flags.

use std::borrow::Cow;

use clap::ArgMatches;

use super::fields::NamedFields;
use super::grammar::{self, Spelling};
use super::refusal::refusal;
use super::{positionals, setting_flags, values};
use crate::base::Result;
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::options::Flags;
use crate::call::validate::{Input, Problem};
use crate::host::{CallSettings, Caller};
use crate::manifest::Flag;

/// It reads no file. What is inside an argument is only noted, for [`Input::set_nested`].
pub(crate) fn parse(
    app: &App,
    loaded: &Loaded,
    words: &[String],
    caller: Caller,
) -> Result<(Input, Flags, CallSettings)> {
    let (command, types) = (&loaded.definition.command, &loaded.types);
    let mut all = grammar::spellings(command, types);
    // clap's set-up costs more than its parsing, so it hears only of flags that may be in use.
    let is_used = |long: &str| {
        words.iter().any(|it| it.strip_prefix("--").is_some_and(|it| it.starts_with(long)))
    };
    let mut framework = grammar::framework_names(command, &all);
    let has_letters = words.iter().any(|it| it.starts_with('-') && !it.starts_with("--"));
    framework.retain(|(flag, name)| is_used(name) || (*flag == Flag::Yes && has_letters));
    let is_unchecked = framework.iter().any(|(flag, name)| {
        *flag == Flag::NoValidate && words.iter().any(|it| it.strip_prefix("--") == Some(name))
    });
    grammar::add_dotted(&mut all, loaded, words, is_unchecked);
    let mut spellings = all.clone();
    spellings
        .retain(|it| it.text.strip_prefix("--").is_none_or(is_used) || it.param.short.is_some());
    let split = |spellings: &[Spelling<'_>]| {
        grammar::bare(&command.name)
            .args(spellings.iter().map(|spelling| spelling.arg(types)))
            .args(framework.iter().map(|(flag, name)| grammar::framework_arg(*flag, name, command)))
            .args(setting_flags::args(app, command))
            .try_get_matches_from(words)
            .map_err(|error| refusal(app, loaded, &all, words, &error, caller))
    };
    let mut matches = split(&spellings)?;
    let mut flag_problems = Vec::new();
    let flags = framework_flags(&matches, &framework, &mut flag_problems);
    if command.any_endpoint && implies_get(&matches, words, &flags) {
        return parse(app, loaded, &[&["GET".to_owned()][..], words].concat(), caller);
    }
    let named = NamedFields::find(app, loaded, &flags, caller)?;
    let left_out = positionals::left_out(&spellings, &matches, &named);
    if !left_out.is_empty() {
        spellings.retain(|spelling| !left_out.contains(&spelling.text));
        matches = split(&spellings)?;
    }

    let mut input = Input { on_command_line: true, ..Input::default() };
    let has_separator = words.iter().any(|word| word == "--");
    let reader = values::Reader { loaded, limits: &app.limits, is_unchecked, has_separator };
    reader.read(&matches, &spellings, &mut input);
    for field in &named.unset {
        reader.unset(field, &mut input);
    }
    input.problems.append(&mut flag_problems);
    let settings = setting_flags::read(app, command, &matches, &mut input);
    Ok((input, flags, settings))
}

/// Whether a line of `api` starts with its path. One that may have a body or a method elsewhere is
/// probably no GET, and so must say what it is.
fn implies_get(matches: &ArgMatches, words: &[String], flags: &Flags) -> bool {
    let first = matches.try_get_one::<String>("METHOD").unwrap_or_default();
    let sources = [Flag::Input, Flag::InputFile, Flag::FromFile, Flag::Each];
    first.is_some_and(|word| word.starts_with('/'))
        && !words.iter().any(|word| word.starts_with("--body") || word.starts_with("--method"))
        && !sources.iter().any(|flag| flags.contains_key(flag))
}

fn framework_flags(
    matches: &ArgMatches,
    names: &[(Flag, Cow<'static, str>)],
    problems: &mut Vec<Problem>,
) -> Flags {
    let mut flags = Flags::new();
    for (flag, name) in names {
        for value in matches.get_many::<String>(name).into_iter().flatten() {
            if !flag.is_repeatable() {
                if flags.insert(*flag, value.clone()).is_some_and(|earlier| earlier != *value) {
                    problems.push(Problem::invalid(format!("--{name}"), "is given twice"));
                }
            } else if value.contains(['\r', '\n']) || value.trim().is_empty() {
                problems
                    .push(Problem::invalid(format!("--{name}"), "must be one line, and not blank"));
            } else {
                let lines = flags.entry(*flag);
                lines
                    .and_modify(|it| *it += &format!("\n{value}"))
                    .or_insert_with(|| value.clone());
            }
        }
    }
    flags
}
