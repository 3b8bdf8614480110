//! Help, laid out by clap from the manifest.

use agent_cli_codegen::text::{one_line, plain, split_summary};
use agent_cli_codegen::usage::{is_switch, labels, limits, value_name, variants};
use clap::{Arg, ArgAction};

use super::grammar::{self, Form, Spelling};
use crate::Result;
use crate::cli::App;
use crate::command::Loaded;
use crate::host::Host;
use crate::manifest::{Command, Flag, Group, Param, split_name};
use crate::output::harmless;
use crate::schema::{Kind, Types};

const FRAMEWORK: &str = "Framework flags";

pub(super) fn of_group(app: &App, host: &Host, group: &Group) -> Result<String> {
    let line = format!("{} {}", app.about.name, group.name);
    let children = app.registry.children(&group.name)?.into_iter();
    let child =
        |it: Group| clap::Command::new(split_name(&it.name).1.to_owned()).about(text(&it.summary));
    let mut help = grammar::bare(&app.about.name)
        .override_usage(format!("{} <COMMAND>", line.trim_end()))
        .subcommands(children.map(child));
    if !group.summary.is_empty() {
        help = help.about(text(&group.summary));
    }
    if group.name.is_empty() {
        let version = Arg::new("version").short('V').long("version").action(ArgAction::SetTrue);
        help = help
            .args([Flag::Json, Flag::NoJson, Flag::Profile, Flag::Help].map(framework_arg))
            .arg(version.help("Print the version").help_heading(FRAMEWORK));
    }
    Ok(render(host, help))
}

pub(super) fn of_command(app: &App, host: &Host, loaded: &Loaded) -> String {
    let (command, types) = (&loaded.definition.command, &loaded.types);
    let spellings = grammar::spellings(command, types);
    let own = spellings.iter().filter(|it| matches!(it.form, Form::Positional | Form::Main));
    let framework = Flag::ALL.iter().copied().filter(|flag| flag.is_shown_for(command));
    let usage = crate::pipeline::usage(&app.about.name, loaded);
    let mut help = grammar::bare(&command.name)
        .about(text(&about(command)))
        .override_usage(text(usage.trim_start_matches("Usage: ")))
        .args(own.map(|spelling| own_arg(spelling, command, types)))
        .args(framework.map(framework_arg));
    if !command.examples.is_empty() {
        let example = |it: &String| format!("\n  {} {} {it}", app.about.name, command.name);
        help = help.after_help(text(&format!(
            "Examples:{}",
            command.examples.iter().map(example).collect::<String>()
        )));
    }
    render(host, help)
}

fn about(command: &Command) -> String {
    let deprecation = command.deprecated.as_ref().map(|advice| format!("Deprecated: {advice}"));
    let stdin = command
        .stdin_json
        .then(|| "Given no arguments, it reads them from stdin as JSON.".to_owned());
    let paragraphs =
        [Some(command.summary.clone()), Some(command.description.clone()), stdin, deprecation];
    paragraphs.into_iter().flatten().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn own_arg(spelling: &Spelling<'_>, command: &Command, types: &Types) -> Arg {
    let param = spelling.param;
    let arg = spelling.arg(types).help(text(&describe(param, types)));
    match spelling.form {
        // clap refuses a required positional after an optional one, which a catalog may have.
        Form::Positional => {
            let mut so_far = command
                .params
                .iter()
                .filter(|it| it.position.is_some() && it.position <= param.position);
            arg.required(so_far.all(|it| it.required))
        }
        _ if is_switch(param, types) => grammar::switch(arg.require_equals(false), "true"),
        _ if variants(&param.schema, types).is_empty() => {
            arg.value_name(value_name(&param.schema, types))
        }
        _ => arg.value_name("CHOICE"),
    }
}

fn describe(param: &Param, types: &Types) -> String {
    let schema = &param.schema;
    let variants = variants(schema, types);
    let is_documented = variants.iter().any(|variant| !variant.description.is_empty());
    let mut notes = Vec::new();
    let mut note = |is_true: bool, text: String| notes.extend(is_true.then_some(text));
    note(param.required && !param.piped, "required".to_owned());
    note(param.piped, "or pipe records to stdin".to_owned());
    note(types.items(schema).is_some() && !param.piped, "repeatable".to_owned());
    note(
        !variants.is_empty() && !is_documented,
        format!("values: {}", labels(variants).join(", ")),
    );
    if let Kind::Object { fields, .. } = &types.resolve(types.items(schema).unwrap_or(schema)).kind
    {
        note(
            !fields.is_empty(),
            format!("keys: {}", fields.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", ")),
        );
    }
    notes.extend(param.shown_default().map(|default| format!("default: {}", plain(default))));
    notes.extend(Some(limits(schema, types).join(", ")).filter(|limits| !limits.is_empty()));
    notes.extend(schema.examples.first().map(|example| format!("example: {}", plain(example))));
    notes.extend(param.aliases.iter().map(|alias| format!("alias: --{alias}")));
    notes.extend(param.deprecated.as_ref().map(|advice| format!("deprecated: {advice}")));

    let docs = if schema.description.is_empty() {
        &types.resolve(schema).description
    } else {
        &schema.description
    };
    let notes: String = notes.iter().map(|note| format!(" [{}]", one_line(note))).collect();
    let values = variants.iter().filter(|_| is_documented).map(|variant| {
        match split_summary(&variant.description).0 {
            summary if summary.is_empty() => format!("\n- {}", variant.label()),
            summary => format!("\n- {}: {summary}", variant.label()),
        }
    });
    format!("{}{notes}{}", one_line(docs), values.collect::<String>()).trim_start().to_owned()
}

fn framework_arg(flag: Flag) -> Arg {
    grammar::framework_arg(flag).help(flag.help()).help_heading(FRAMEWORK)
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
