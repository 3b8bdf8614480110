//! The flags that an author has asked for in order to give a setting to one call, such as `--org`.

use clap::{Arg, ArgAction, ArgMatches};

use crate::call::app::App;
use crate::call::implied_setting;
use crate::call::validate::{Input, Problem};
use crate::host::CallSettings;
use crate::manifest::{Command, Setting};

/// Leaves out one that cannot be a flag, which `Cli::check` reports.
fn declared(app: &App) -> impl Iterator<Item = &Setting> {
    app.about.setting_flags.iter().filter(|setting| app.about.check_setting_flag(setting).is_ok())
}

/// If `word`, which comes before a command's name, is such a flag: the same under its longer name,
/// which no argument can take, and whether its value is the next word.
pub(super) fn before_command(app: &App, word: &str) -> Option<(String, bool)> {
    let typed = word.strip_prefix("--")?;
    let (name, inline) = typed.split_at(typed.find('=').unwrap_or(typed.len()));
    let setting = declared(app).find(|it| it.flag() == name || it.long_flag() == name)?;
    Some((format!("--{}{inline}", setting.long_flag()), inline.is_empty()))
}

/// The names of the flag of `setting` that no argument of `command` has.
fn names(setting: &Setting, command: &Command) -> impl Iterator<Item = String> {
    [setting.flag(), setting.long_flag()].into_iter().filter(|name| !command.has_flag(name))
}

/// Those that the help and the completions of `command`, or else of a group, offer, each with its
/// name there. An argument that has the name and the setting stands for the flag.
pub(super) fn shown<'a>(
    app: &'a App,
    command: Option<&'a Command>,
) -> impl Iterator<Item = (&'a Setting, String)> {
    declared(app).filter_map(move |setting| match command {
        Some(command) if command.twin_of(setting).is_some() => None,
        Some(command) => Some((setting, names(setting, command).next()?)),
        None => Some((setting, setting.flag())),
    })
}

pub(super) fn args(app: &App, command: &Command) -> impl Iterator<Item = Arg> {
    declared(app).flat_map(|setting| names(setting, command).map(arg))
}

fn arg(name: String) -> Arg {
    Arg::new(name.clone()).long(name).action(ArgAction::Append).allow_negative_numbers(true)
}

/// The settings among `matches`, once the command's own arguments are in `input`.
pub(super) fn read(
    app: &App,
    command: &Command,
    matches: &ArgMatches,
    input: &mut Input,
) -> CallSettings {
    let mut settings = CallSettings::new();
    for setting in declared(app) {
        let mut values: Vec<&String> = Vec::new();
        for name in names(setting, command) {
            values.extend(matches.get_many::<String>(&name).into_iter().flatten());
        }
        let flag = format!("--{}", setting.flag_for(command));
        let Some(&value) = values.first() else {
            let implied = implied_setting(setting, command, &input.args);
            settings.extend(implied.map(|value| (setting.key.clone(), value)));
            continue;
        };
        if values.iter().any(|other| *other != value) {
            input.problems.push(Problem::invalid(flag, "is given twice"));
        } else if value.trim().is_empty() {
            input.problems.push(Problem::invalid(flag, "must not be empty"));
        } else {
            settings.insert(setting.key.clone(), value.clone());
        }
    }
    settings
}
