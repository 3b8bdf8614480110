//! The clap command for one of ours. clap splits the words; values stay text for the schema.

use std::borrow::Cow;
use std::collections::HashSet;

use agent_cli_codegen::usage::is_switch;
use clap::{Arg, ArgAction};

use crate::manifest::{Command, Flag, Param};
use crate::schema::Types;

/// One way to write an argument.
#[derive(Clone)]
pub(super) struct Spelling<'a> {
    pub(super) param: &'a Param,
    /// As it is shown: `--limit`, `--no-cache` or `ID`. It is also clap's ID.
    pub(super) text: String,
    pub(super) form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Positional,
    /// The flag that help shows.
    Main,
    Alias,
    Negation,
}

/// Every spelling of every argument. A declared flag wins over one that is only implied.
pub(super) fn spellings<'a>(command: &'a Command, types: &Types) -> Vec<Spelling<'a>> {
    let params = command.ordered_params();
    let reserved = Flag::ALL.iter().filter(|flag| flag.is_reserved());
    let mut taken: HashSet<String> = reserved.map(|flag| flag.name().to_owned()).collect();
    let mut found = Vec::new();
    for &param in params.iter().filter(|param| param.position.is_some()) {
        found.push(Spelling { param, text: param.spelling(), form: Form::Positional });
    }
    let mut add = |param, long: &str, form| {
        let is_typable = long.starts_with(|c| c != '-') && !long.contains(['=', ' ']);
        if is_typable && taken.insert(long.to_owned()) {
            found.push(Spelling { param, text: format!("--{long}"), form });
        }
    };
    for &param in &params {
        add(param, &param.flag, if param.position.is_some() { Form::Alias } else { Form::Main });
    }
    for &param in &params {
        param.aliases.iter().chain([&param.name]).for_each(|long| add(param, long, Form::Alias));
    }
    for &param in params.iter().filter(|param| is_switch(param, types)) {
        add(param, &format!("no-{}", param.flag), Form::Negation);
    }
    found
}

impl Spelling<'_> {
    pub(super) fn arg(&self, types: &Types) -> Arg {
        let arg = Arg::new(&self.text).action(ArgAction::Append).allow_negative_numbers(true);
        let Some(long) = self.text.strip_prefix("--") else {
            let is_list = types.items(&self.param.schema).is_some();
            return if is_list { arg.num_args(1..) } else { arg.action(ArgAction::Set) };
        };
        let arg =
            arg.long(long.to_owned()).short(self.param.short.filter(|_| self.form == Form::Main));
        if self.form == Form::Negation {
            switch(arg, "false")
        } else if is_switch(self.param, types) {
            arg.num_args(0..=1).require_equals(true).default_missing_value("true")
        } else {
            arg
        }
    }
}

/// Each framework flag with each of its names that no argument of `command` has.
pub(super) fn framework_names(
    command: &Command,
    own: &[Spelling<'_>],
) -> Vec<(Flag, Cow<'static, str>)> {
    let is_free = |name: &str| !own.iter().any(|it| it.text.strip_prefix("--") == Some(name));
    let mut names = Vec::new();
    for &flag in Flag::ALL {
        let long = flag.long_name();
        let usual = flag.name_for(command);
        if long.as_deref() != Some(&usual) {
            names.push((flag, usual));
        }
        names.extend(long.filter(|long| is_free(long)).map(|long| (flag, long.into())));
    }
    names
}

pub(super) fn framework_arg(flag: Flag, name: &str, command: &Command) -> Arg {
    let arg = Arg::new(name.to_owned()).long(name.to_owned()).action(ArgAction::Append);
    match flag.value_name() {
        Some(name) => arg.value_name(name).allow_negative_numbers(true),
        None => switch(arg, "").short(flag.short_for(command)),
    }
}

pub(super) fn switch(arg: Arg, value: &'static str) -> Arg {
    arg.allow_negative_numbers(false).num_args(0).default_missing_value(value)
}

pub(super) fn bare(name: &str) -> clap::Command {
    clap::Command::new(name.to_owned())
        .no_binary_name(true)
        .disable_help_flag(true)
        .disable_help_subcommand(true)
}
