//! Turns the words after a command's name into arguments and framework flags.

use serde_json::Value;

use super::convert::{convert, convert_list};
use super::grammar;
use super::refusal::refusal;
use crate::Result;
use crate::cli::App;
use crate::command::Loaded;
use crate::manifest::Flag;
use crate::pipeline::Flags;
use crate::validate::{Given, Problem};

pub(crate) fn parse(app: &App, loaded: &Loaded, words: &[String]) -> Result<(Given, Flags)> {
    let (command, types) = (&loaded.definition.command, &loaded.types);
    let spellings = grammar::spellings(command, types);
    // clap's set-up costs more than its parsing, so it hears only of flags that are in use.
    let is_used = |long: &str| {
        words.iter().any(|it| it.strip_prefix("--").is_some_and(|it| it.starts_with(long)))
    };
    let used = || {
        spellings
            .iter()
            .filter(|it| it.text.strip_prefix("--").is_none_or(is_used) || it.param.short.is_some())
    };
    let framework = || Flag::ALL.iter().copied().filter(|flag| is_used(flag.name()));
    let matches = grammar::bare(&command.name)
        .args(used().map(|spelling| spelling.arg(types)))
        .args(framework().map(grammar::framework_arg))
        .try_get_matches_from(words)
        .map_err(|error| refusal(app, loaded, &spellings, words, &error))?;

    let mut given = Given { on_command_line: true, ..Given::default() };
    for param in &command.params {
        // In the caller's order, whichever spelling each value came by.
        let mut found = Vec::new();
        for spelling in used().filter(|spelling| spelling.param.name == param.name) {
            let indices = matches.indices_of(&spelling.text).into_iter().flatten();
            let texts = matches.get_many::<String>(&spelling.text).into_iter().flatten();
            found.extend(
                indices.zip(texts).map(|(index, text)| (index, text.as_str(), &spelling.text)),
            );
        }
        found.sort();
        let Some(&(_, first, spelling)) = found.first() else { continue };
        let texts: Vec<_> = found.iter().map(|(_, text, _)| *text).collect();
        let value: Result<Value, String> = match types.items(&param.schema) {
            None if texts.len() == 1 => convert(first, &param.schema, types, &app.limits),
            _ => convert_list(&texts, &param.schema, types, &app.limits),
        };
        given.spellings.insert(param.name.clone(), spelling.clone());
        match value {
            Ok(value) => drop(given.args.insert(param.name.clone(), value)),
            Err(complaint) => given.problems.push(Problem::invalid(spelling, complaint)),
        }
    }
    let mut flags = Flags::new();
    for flag in framework() {
        for value in matches.get_many::<String>(flag.name()).into_iter().flatten() {
            if flags.insert(flag, value.clone()).is_some_and(|earlier| earlier != *value) {
                given.problems.push(Problem::invalid(flag.to_string(), "is given twice"));
            }
        }
    }
    Ok((given, flags))
}
