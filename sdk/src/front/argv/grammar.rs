//! The clap command for one of ours. clap splits the words; values stay text for the schema.

use std::borrow::Cow;
use std::collections::HashSet;

use agent_cli_codegen::usage::is_switch;
use clap::{Arg, ArgAction};

use crate::call::command::Loaded;
use crate::call::place::Place;
use crate::manifest::{Command, Flag, Param};
use crate::schema::Types;

/// One way to write an argument.
#[derive(Clone)]
pub(super) struct Spelling<'a> {
    pub(super) param: &'a Param,
    /// As it is shown: `--limit`, `--no-cache` or `ID`. It is also clap's ID.
    pub(super) text: String,
    pub(super) form: Form,
    /// Where a dotted flag leads.
    nested: Option<Place<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Positional,
    /// The flag that help shows.
    Main,
    Alias,
    /// `--no-gift`, for a switch.
    Negation,
    /// `--no-tags`, for a list.
    Empty,
}

/// Every spelling of every argument. A declared flag wins over one that is only implied.
pub(super) fn spellings<'a>(command: &'a Command, types: &Types) -> Vec<Spelling<'a>> {
    let params = command.ordered_params();
    let reserved = Flag::ALL.iter().filter(|flag| flag.is_reserved());
    let mut taken: HashSet<String> = reserved.map(|flag| flag.name().to_owned()).collect();
    let mut found = Vec::new();
    for &param in params.iter().filter(|param| param.position.is_some()) {
        found.push(Spelling {
            param,
            text: param.spelling(),
            form: Form::Positional,
            nested: None,
        });
    }
    let mut add = |param, long: &str, form| {
        let is_typable = long.starts_with(|c| c != '-') && !long.contains(['=', ' ']);
        if is_typable && taken.insert(long.to_owned()) {
            found.push(Spelling { param, text: format!("--{long}"), form, nested: None });
        }
    };
    for &param in &params {
        add(param, &param.flag, if param.position.is_some() { Form::Alias } else { Form::Main });
    }
    for &param in &params {
        param.aliases.iter().chain([&param.name]).for_each(|long| add(param, long, Form::Alias));
    }
    for &param in &params {
        if is_switch(param, types) {
            add(param, &format!("no-{}", param.flag), Form::Negation);
        } else if types.items(&param.schema).is_some() {
            add(param, &format!("no-{}", param.flag), Form::Empty);
        }
    }
    found
}

/// Adds a spelling for each of `words` that names a place inside an argument, as `--to.city` does.
/// There are too many to list, since types are cyclic and a map has any key.
pub(super) fn add_dotted<'a>(
    spellings: &mut Vec<Spelling<'a>>,
    loaded: &'a Loaded,
    words: &[String],
    takes_any_key: bool,
) {
    let find = |name: &str| Place::find(loaded, name, takes_any_key).ok();
    let negation = |name: &str| {
        let place = find(name.strip_prefix("no-")?)?;
        let form = if place.is_boolean() { Form::Negation } else { Form::Empty };
        (place.is_boolean() || place.is_list()).then_some((place, form))
    };
    for word in words.iter().take_while(|word| *word != "--") {
        let text = word.split('=').next().unwrap_or(word);
        let is_dotted = |name: &&str| name.contains('.') && !name.starts_with('-');
        let Some(name) = text.strip_prefix("--").filter(is_dotted) else { continue };
        if spellings.iter().any(|known| known.text == text) {
            continue;
        }
        let found = find(name).map(|place| (place, Form::Alias)).or_else(|| negation(name));
        if let Some((place, form)) = found {
            let text = text.to_owned();
            spellings.push(Spelling { param: place.param, text, form, nested: Some(place) });
        }
    }
}

impl<'a> Spelling<'a> {
    pub(super) fn place(&self, types: &'a Types) -> Place<'a> {
        self.nested.clone().unwrap_or_else(|| Place::of(self.param, types))
    }

    pub(super) fn is_switch(&self, types: &Types) -> bool {
        self.nested.as_ref().map_or_else(|| is_switch(self.param, types), Place::is_boolean)
    }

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
        } else if self.form == Form::Empty {
            switch(arg, "")
        } else if self.is_switch(types) {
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
