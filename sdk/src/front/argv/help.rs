//! Help, laid out by clap from the manifest.

use agent_cli_codegen::text::{join_paragraphs, one_line, plain, split_summary};
use agent_cli_codegen::usage::{element, is_switch, labels, limits, value_name, variants};
use clap::{Arg, ArgAction};

use super::grammar::{self, Form, Spelling};
use crate::base::Result;
use crate::base::text::harmless;
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::host::Host;
use crate::manifest::{Command, Flag, Group, Param, split_name};
use crate::schema::{Kind, Types, Variant};

const FRAMEWORK: &str = "Framework flags";

pub(super) fn of_group(app: &App, host: &Host, group: &Group) -> Result<String> {
    let line = format!("{} {}", app.program(), group.name);
    let children = app.registry.children(&group.name)?.into_iter();
    let child =
        |it: Group| clap::Command::new(split_name(&it.name).1.to_owned()).about(text(&it.summary));
    let mut help = grammar::bare(app.program())
        .override_usage(format!("{} <COMMAND>", line.trim_end()))
        .subcommands(children.map(child));
    if !group.summary.is_empty() {
        help = help.about(text(&group.summary));
    }
    if group.name.is_empty() {
        let version = Arg::new("version").short('V').long("version").action(ArgAction::SetTrue);
        help = help
            .args(
                [Flag::Json, Flag::NoJson, Flag::Profile, Flag::Help]
                    .map(|it| framework_arg(it, it.name())),
            )
            .arg(version.help("Print the version").help_heading(FRAMEWORK));
    }
    Ok(render(host, help))
}

pub(super) fn of_command(app: &App, host: &Host, loaded: &Loaded) -> String {
    let (command, types) = (&loaded.definition.command, &loaded.types);
    let spellings = grammar::spellings(command, types);
    let own = spellings.iter().filter(|it| matches!(it.form, Form::Positional | Form::Main));
    let framework = Flag::ALL.iter().copied().filter(|flag| flag.is_shown_for(command));
    let mut help = grammar::bare(&command.name)
        .about(text(&about(command)))
        .override_usage(text(&loaded.usage(app.program())))
        .args(own.map(|spelling| own_arg(spelling, command, types)))
        .args(framework.map(|flag| framework_arg(flag, &flag.name_for(command))));
    if !command.examples.is_empty() {
        let example = |it: &String| format!("\n  {} {} {it}", app.program(), command.name);
        help = help.after_help(text(&format!(
            "Examples:{}",
            command.examples.iter().map(example).collect::<String>()
        )));
    }
    render(host, help)
}

fn about(command: &Command) -> String {
    let stdin = "Given no arguments, it reads them from stdin as JSON.";
    let deprecation = command.deprecated.as_ref().map(|advice| format!("Deprecated: {advice}"));
    let aliases = format!("Aliases: {}", command.aliases.join(", "));
    join_paragraphs([
        command.summary.as_str(),
        command.description.as_str(),
        if command.aliases.is_empty() { "" } else { &aliases },
        if command.stdin_json { stdin } else { "" },
        deprecation.as_deref().unwrap_or_default(),
    ])
}

fn own_arg(spelling: &Spelling<'_>, command: &Command, types: &Types) -> Arg {
    let param = spelling.param;
    let arg = spelling.arg(types).help(text(&describe(param, types)));
    if spelling.form == Form::Positional {
        // clap refuses a required positional after an optional one, which a catalog may have.
        let mut so_far = command
            .params
            .iter()
            .filter(|it| it.position.is_some() && it.position <= param.position);
        arg.required(so_far.all(Param::must_be_given))
    } else if is_switch(param, types) {
        grammar::switch(arg.require_equals(false), "true")
    } else if variants(&param.schema, types).is_empty() {
        arg.value_name(value_name(&param.schema, types))
    } else {
        arg.value_name("CHOICE")
    }
}

fn describe(param: &Param, types: &Types) -> String {
    let schema = &param.schema;
    let documented = if schema.description.is_empty() { types.resolve(schema) } else { schema };
    let mut text = one_line(&documented.description);
    for note in notes(param, types) {
        text += &format!(" [{}]", one_line(&note));
    }
    let variants = variants(schema, types);
    if are_documented(variants) {
        for variant in variants {
            let (summary, _) = split_summary(&variant.description);
            let colon = if summary.is_empty() { "" } else { ": " };
            text += &format!("\n- {}{colon}{summary}", variant.label());
        }
    }
    text.trim_start().to_owned()
}

/// What follows an argument's description, each in brackets.
fn notes(param: &Param, types: &Types) -> Vec<String> {
    let schema = &param.schema;
    let mut notes = Vec::new();
    if param.piped {
        notes.push("or pipe records to stdin".to_owned());
    } else {
        notes.extend(param.must_be_given().then(|| "required".to_owned()));
        notes.extend(types.items(schema).map(|_| "repeatable".to_owned()));
    }
    match &element(schema, types).kind {
        Kind::Enum(variants) if !variants.is_empty() && !are_documented(variants) => {
            notes.push(format!("values: {}", labels(variants).join(", ")));
        }
        Kind::Object { fields, .. } if !fields.is_empty() => {
            let keys: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
            notes.push(format!("keys: {}", keys.join(", ")));
        }
        _ => {}
    }
    notes.extend(param.setting.as_ref().map(|key| format!("setting: {key}")));
    notes.extend(param.shown_default().map(|default| format!("default: {}", plain(default))));
    let limits = limits(schema, types);
    if !limits.is_empty() {
        notes.push(limits.join(", "));
    }
    notes.extend(schema.examples.first().map(|example| format!("example: {}", plain(example))));
    notes.extend(param.aliases.iter().map(|alias| format!("alias: --{alias}")));
    notes.extend(param.deprecated.as_ref().map(|advice| format!("deprecated: {advice}")));
    notes
}

/// Such values get a line each.
fn are_documented(variants: &[Variant]) -> bool {
    variants.iter().any(|variant| !variant.description.is_empty())
}

fn framework_arg(flag: Flag, name: &str) -> Arg {
    grammar::framework_arg(flag, name).help(flag.help()).help_heading(FRAMEWORK)
}

/// Imported documents are not to steer the terminal.
fn text(docs: &str) -> String {
    harmless(docs).into_owned()
}

fn render(host: &Host, help: clap::Command) -> String {
    let styled =
        help.term_width(host.terminal.width.map_or(0, |width| width.min(120))).render_help();
    if host.terminal.stdout && host.allows_colour() {
        styled.ansi().to_string()
    } else {
        styled.to_string()
    }
}
