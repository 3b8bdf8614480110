//! Turns the words after a command's name into arguments and framework flags.

use clap::ArgMatches;
use serde_json::Value;

use super::grammar::{self, Spelling};
use super::refusal::refusal;
use super::{positionals, setting_flags};
use crate::base::Result;
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::convert::{convert, convert_list};
use crate::call::options::Flags;
use crate::call::validate::{Input, Problem};
use crate::host::CallSettings;
use crate::manifest::Flag;

pub(crate) fn parse(
    app: &App,
    loaded: &Loaded,
    words: &[String],
) -> Result<(Input, Flags, CallSettings)> {
    let (command, types) = (&loaded.definition.command, &loaded.types);
    let all = grammar::spellings(command, types);
    // clap's set-up costs more than its parsing, so it hears only of flags that may be in use.
    let is_used = |long: &str| {
        words.iter().any(|it| it.strip_prefix("--").is_some_and(|it| it.starts_with(long)))
    };
    let mut spellings = all.clone();
    spellings
        .retain(|it| it.text.strip_prefix("--").is_none_or(is_used) || it.param.short.is_some());
    let mut framework = grammar::framework_names(command, &all);
    let has_letters = words.iter().any(|it| it.starts_with('-') && !it.starts_with("--"));
    framework.retain(|(flag, name)| is_used(name) || (*flag == Flag::Yes && has_letters));
    let split = |spellings: &[Spelling<'_>]| {
        grammar::bare(&command.name)
            .args(spellings.iter().map(|spelling| spelling.arg(types)))
            .args(framework.iter().map(|(flag, name)| grammar::framework_arg(*flag, name, command)))
            .args(setting_flags::args(app, command))
            .try_get_matches_from(words)
            .map_err(|error| refusal(app, loaded, &all, words, &error))
    };
    let mut matches = split(&spellings)?;
    let left_out = positionals::left_out(&spellings, &matches);
    if !left_out.is_empty() {
        spellings.retain(|spelling| !left_out.contains(&spelling.text));
        matches = split(&spellings)?;
    }

    let mut input = Input { on_command_line: true, ..Input::default() };
    for param in &command.params {
        let found = values(&matches, spellings.iter().filter(|it| it.param.name == param.name));
        let Some(&(first, spelling)) = found.first() else { continue };
        let texts: Vec<_> = found.iter().map(|(text, _)| *text).collect();
        let value = match types.items(&param.schema) {
            None if texts.len() == 1 => convert(first, &param.schema, types, &app.limits),
            _ => convert_list(&texts, &param.schema, types, &app.limits),
        };
        input.spellings.insert(param.name.clone(), spelling.to_owned());
        match value {
            // A query or a header has no `null`. Leaving the argument out would drop a filter.
            Ok(Value::Null) if param.is_sent_as_text() => {
                input.set(&param.name, first.into(), first)
            }
            Ok(value) => {
                input.set(&param.name, value, &texts.join(" "));
            }
            Err(complaint) => input.problems.push(Problem::invalid(spelling, complaint)),
        }
    }
    let mut flags = Flags::new();
    for (flag, name) in framework {
        for value in matches.get_many::<String>(&name).into_iter().flatten() {
            if flag == Flag::Header {
                if value.contains(['\r', '\n']) || value.trim().is_empty() {
                    let complaint = "must be one line, of the form 'Name: value'";
                    input.problems.push(Problem::invalid(format!("--{name}"), complaint));
                } else {
                    let lines = flags.entry(flag);
                    lines.and_modify(|it| *it += &format!("\n{value}")).or_insert(value.clone());
                }
            } else if flags.insert(flag, value.clone()).is_some_and(|earlier| earlier != *value) {
                input.problems.push(Problem::invalid(flag.to_string(), "is given twice"));
            }
        }
    }
    let settings = setting_flags::read(app, command, &matches, &mut input);
    Ok((input, flags, settings))
}

/// Each value that came by one of `spellings`, with that spelling, in the caller's order.
fn values<'a>(
    matches: &'a ArgMatches,
    spellings: impl Iterator<Item = &'a Spelling<'a>>,
) -> Vec<(&'a str, &'a str)> {
    let mut found = Vec::new();
    for Spelling { text: spelling, .. } in spellings {
        let indices = matches.indices_of(spelling).into_iter().flatten();
        let texts = matches.get_many::<String>(spelling).into_iter().flatten();
        found.extend(indices.zip(texts).map(|(index, text)| (index, text, spelling)));
    }
    found.sort();
    found.into_iter().map(|(_, text, spelling)| (text.as_str(), spelling.as_str())).collect()
}
