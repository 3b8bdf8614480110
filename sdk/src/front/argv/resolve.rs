//! Finds the command that a command line names, so that only that one is built.

use agent_cli_codegen::text::shorten;

use crate::base::text::nearest;
use crate::base::{Error, Result};
use crate::call::app::App;
use crate::call::command::{Found, Loaded};
use crate::call::options::Flags;
use crate::manifest::{Flag, Group, Surface, join_name, split_name};
use crate::present::Format;

/// What a command line asks for.
pub(super) enum Intent {
    /// With the words that are not its name.
    Run(Box<Loaded>, Vec<String>),
    CommandHelp(Box<Loaded>),
    GroupHelp(Group),
    Version,
}

/// The framework flag that `word` is, and its value if that follows an `=`.
fn framework_flag(word: &str) -> Option<(Flag, Option<&str>)> {
    let word = match word {
        "-h" => "help",
        "-y" => "yes",
        long => long.strip_prefix("--")?,
    };
    let (name, value) =
        word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    Some((Flag::named(name)?, value))
}

/// The framework flags in `words`. No value can look like one, so this needs no command.
pub(super) fn scan(words: &[String]) -> Flags {
    let words: Vec<_> = words.iter().take_while(|word| *word != "--").collect();
    let flags = words.iter().enumerate().filter_map(|(index, word)| {
        let (flag, inline) = framework_flag(word)?;
        let following = || flag.value_name().and(words.get(index + 1)).map(|word| word.as_str());
        Some((flag, inline.or_else(following).unwrap_or_default().to_owned()))
    });
    flags.collect()
}

pub(super) fn intent(app: &App, words: &[String], format: Format) -> Result<Intent> {
    let flags = scan(words);
    let mut wants_help = flags.contains_key(&Flag::Help);
    let surface = if flags.contains_key(&Flag::ExpectCli) { Surface::Sdk } else { Surface::Cli };
    let mut group = Group::new("", &app.about.description);
    let mut rest = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        if let Some((flag, inline)) = framework_flag(word) {
            // Before the command's name, it cannot be an argument with the flag's name or letter.
            // So it gets the spelling that no argument can take.
            let name = flag.long_name().unwrap_or_else(|| flag.name().to_owned());
            let value = inline.map(|value| format!("={value}")).unwrap_or_default();
            rest.push(format!("--{name}{value}"));
            if flag.value_name().is_some() && inline.is_none() {
                rest.extend(words.next().cloned());
            }
            continue;
        }
        if wants_help && word == super::help::ALL {
            continue;
        }
        if let Some((flag, takes_next)) = super::setting_flags::before_command(app, word) {
            rest.push(flag);
            rest.extend(words.by_ref().take(takes_next.into()).cloned());
            continue;
        }
        if word == "--version" || word == "-V" {
            return Ok(Intent::Version);
        }
        let is_one_word = !word.is_empty() && !word.contains(char::is_whitespace);
        let name = join_name(&group.name, word);
        let mut found = app.registry.find(&name)?.filter(|_| is_one_word);
        // Its name in many other CLIs. It is no declared alias, so an author can still have the word.
        if found.is_none()
            && name == "completion"
            && let Some(builtin) = app.registry.builtin("completions")
        {
            found = app.registry.find(builtin)?;
        }
        match found {
            Some(Found::Command(loaded)) => {
                // Before its arguments are read, and for help and completions, which make no call.
                loaded.require_on(surface)?;
                if wants_help {
                    return Ok(Intent::CommandHelp(loaded));
                }
                rest.extend(words.cloned());
                return Ok(Intent::Run(loaded, rest));
            }
            Some(Found::Group(inner)) => group = inner,
            None if word == "help" => wants_help = true,
            None => return Err(unknown(app, &group.name, word)?),
        }
    }
    if wants_help || format == Format::Text || group.name.is_empty() {
        return Ok(Intent::GroupHelp(group));
    }
    let message = format!("`{}` is a group, and needs a command", group.name);
    Err(Error::validation("missing_required", message).hint(choices(app, &group.name)?))
}

fn unknown(app: &App, parent: &str, word: &str) -> Result<Error> {
    let line = format!("{} {parent}", app.program());
    let line = line.trim_end();
    if word.starts_with('-') {
        return Ok(unknown_flag(line, word));
    }
    let children = app.registry.children(parent)?;
    let similar = nearest(word, children.iter().map(|child| split_name(&child.name).1));
    let meant = match similar {
        Some(name) => Some(join_name(parent, name)),
        None if word == "version" && parent.is_empty() => Some("--version".to_owned()),
        None => only_namesake_inside(app, &children, word)?,
    };
    let hint = match meant {
        Some(words) => format!("Did you mean `{} {words}`?", app.program()),
        None => choices(app, parent)?,
    };
    let word = shorten(word, 100);
    Ok(Error::invalid(format!("`{line}` has no command `{word}`")).hint(hint))
}

/// The command called `word` in one of `groups`, as `auth login` is for `login`.
fn only_namesake_inside(app: &App, groups: &[Group], word: &str) -> Result<Option<String>> {
    let mut names = Vec::new();
    for group in groups {
        let inside = app.registry.children(&group.name)?.into_iter().map(|child| child.name);
        names.extend(inside.filter(|name| split_name(name).1 == word));
    }
    Ok(names.pop().filter(|_| names.is_empty()))
}

/// `line` leads to a group, and so takes only framework flags.
fn unknown_flag(line: &str, word: &str) -> Error {
    const ADVICE: &str = "A command's own flags go after its name";
    // Without its value, which may be a secret.
    let flag = if word.starts_with("--") {
        shorten(word.split('=').next().unwrap_or(word), 100)
    } else {
        word.chars().take(2).collect()
    };
    let hint = match nearest(flag.trim_start_matches('-'), Flag::ALL.iter().map(|it| it.name())) {
        Some(name) => format!("Did you mean `--{name}`? {ADVICE}"),
        None => ADVICE.to_owned(),
    };
    Error::invalid(format!("`{line}` has no flag {flag}")).hint(hint).param(flag)
}

fn choices(app: &App, parent: &str) -> Result<String> {
    const MOST: usize = 25;
    let children = app.registry.children(parent)?;
    let names: Vec<_> = children.iter().map(|child| split_name(&child.name).1).collect();
    Ok(match names.len() {
        ..=MOST => format!("Choose one of: {}", names.join(", ")),
        _ => format!("Run `{} --help`", format!("{} {parent}", app.program()).trim_end()),
    })
}
