//! Turns the words after a command's name into arguments and framework flags.

use agent_cli_codegen::text::shorten;
use clap::error::{ContextKind, ErrorKind};
use serde_json::Value;

use super::convert::{convert, convert_list};
use super::grammar::{self, Form, Spelling};
use crate::cli::App;
use crate::command::Loaded;
use crate::error::nearest;
use crate::manifest::Flag;
use crate::pipeline::Flags;
use crate::validate::{Given, Problem};
use crate::{Error, Result};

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
                given
                    .problems
                    .push(Problem::invalid(format!("--{}", flag.name()), "is given twice"));
            }
        }
    }
    Ok((given, flags))
}

fn refusal(
    app: &App,
    loaded: &Loaded,
    spellings: &[Spelling<'_>],
    words: &[String],
    error: &clap::Error,
) -> Error {
    let command = &loaded.definition.command;
    let culprit = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let usage = crate::pipeline::usage(&app.about.name, loaded);
    if error.kind() != ErrorKind::UnknownArgument {
        let flag = culprit.split([' ', '[', '=']).next().unwrap_or_default();
        let complaint = if error.kind() == ErrorKind::TooManyValues {
            "takes no value"
        } else {
            "needs a value"
        };
        return Error::invalid(format!("{flag} {complaint}")).hint(usage).param(flag);
    }
    let whole =
        words.iter().position(|it| *it == culprit || it.split('=').next() == Some(&culprit));
    // Of a word such as `-abc`, clap names only `-a`.
    let at = whole.or_else(|| words.iter().position(|it| it.starts_with(&culprit))).unwrap_or(0);
    let before =
        words[..at].last().filter(|it| it.starts_with('-') && *it != "--" && !it.contains('='));
    let is_flag = culprit.starts_with('-') && !words[..at].iter().any(|word| word == "--");
    // A secret with a space or a leading dash in it, left unquoted, ends up here.
    let may_be_secret = spellings.iter().any(|it| {
        let follows = |flag: &String| {
            *flag == it.text || (!flag.starts_with("--") && it.param.short == flag.chars().last())
        };
        it.param.sensitive
            && (it.form == Form::Positional
                || before.is_some_and(follows)
                || !culprit.starts_with("--"))
    });
    let shown = if may_be_secret { "an argument".into() } else { shorten(&culprit, 100) };

    let accepted = Flag::ALL.iter().filter(|flag| flag.is_accepted_by(command));
    let flags = accepted
        .map(|flag| flag.name())
        .chain(command.params.iter().map(|param| param.flag.as_str()));
    // The word before may be part of a secret too, so only a known flag is named.
    let is_known = |word: &&String| {
        spellings.iter().any(|it| it.text == **word)
            || word
                .strip_prefix("--")
                .and_then(Flag::named)
                .is_some_and(|it| it.value_name().is_some())
    };
    let hint = match (nearest(culprit.trim_start_matches('-'), flags), before.filter(is_known)) {
        (Some(name), _) if culprit.starts_with("--") => format!("Did you mean `--{name}`?"),
        (_, Some(flag)) if is_flag || culprit == "true" || culprit == "false" => {
            format!("If it is the value of {flag}, write {flag}=VALUE. {usage}")
        }
        (Some(name), _) if !is_flag => format!("Did you mean `--{name}`? {usage}"),
        _ => usage,
    };
    let error = Error::invalid(format!("`{}` did not expect {shown}", command.name)).hint(hint);
    if is_flag && !may_be_secret { error.param(shown) } else { error }
}
