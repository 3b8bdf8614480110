//! What help says, which follows from the manifest and the table of framework flags.

use std::sync::Arc;

use agent_cli_codegen::text::{join_paragraphs, one_line, plain, split_summary};
use agent_cli_codegen::usage::{element, is_switch, labels, limits, value_name, variants};

use super::grammar::{self, Form, Spelling};
use super::headings::{self, AUTHORS_TOOLS};
use super::help_page::{HelpPage, Term};
use super::setting_flags;
use crate::base::Result;
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::permissions::Permissions;
use crate::call::place::Place;
use crate::host::Host;
use crate::manifest::{Command, Flag, Group, Param, join_name, split_name};
use crate::schema::{Kind, Types, Variant};

/// Beside `help` or `--help`, it asks for what is otherwise folded away.
pub(super) const ALL: &str = "--all";
const USAGE: &str = "Usage:";
const OPTIONS: &str = "Options";
const COMMON_OPTIONS: &str = "Common options";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Usual,
    All,
}

impl Extent {
    pub(super) fn asked(words: &[String]) -> Self {
        if words.iter().any(|word| word == ALL) { Self::All } else { Self::Usual }
    }
}

pub(super) fn of_group(
    app: &Arc<App>,
    host: &Host,
    group: &Group,
    extent: Extent,
) -> Result<String> {
    let line = format!("{} {}", app.program(), group.name);
    let line = line.trim_end();
    let mut page = HelpPage::new(host);
    page.docs(&join_paragraphs([group.summary.as_str(), &aliases(&group.aliases)]));
    page.labelled(USAGE, &format!("{line} <COMMAND>"));

    let permissions = Permissions::for_help(app, host);
    let mut children = app.registry.children(&group.name)?;
    for child in children.iter_mut().filter(|it| permissions.refusal_by_name(&it.name).is_some()) {
        child.summary.insert_str(0, "(refused) ");
    }
    let mut sections = headings::arrange(app, children);
    let is_folded = |title: &str| title == AUTHORS_TOOLS && extent == Extent::Usual;
    let folded = sections.extract_if(.., |(title, _)| is_folded(title));
    let folded: Vec<_> = folded.flat_map(|(_, children)| children).collect();
    page.lists(sections.iter().map(|(title, it)| (*title, it.iter().map(command_term).collect())));
    if group.name.is_empty() {
        let usual = [Flag::Json, Flag::NoJson, Flag::Profile, Flag::Help];
        let mut options: Vec<_> = setting_terms(app, None).collect();
        options.extend(usual.map(|flag| framework_term(flag, flag.short(), flag.name())));
        options.push(flag_term(Some('V'), "version", None, "Print the version"));
        page.lists([(OPTIONS, options)]);
    }

    let mut advice = format!("Run `{line} <COMMAND> --help` for more on a command.");
    if !folded.is_empty() {
        let help = join_name(&format!("{} help", app.program()), &group.name);
        advice += &format!("\n`{} {ALL}` also lists the tools for its authors.", help.trim_end());
    }
    page.lines(&advice);
    Ok(page.finish())
}

pub(super) fn of_command(app: &Arc<App>, host: &Host, loaded: &Loaded, extent: Extent) -> String {
    let (command, types) = (&loaded.definition.command, &loaded.types);
    let line = format!("{} {}", app.program(), command.name);
    let mut page = HelpPage::new(host);
    page.docs(&about(command));
    if let Some(refusal) = Permissions::for_help(app, host).refusal_in_advance(command) {
        page.lines(&format!("It is refused by {refusal}."));
    }
    let usage = match page.width() {
        Some(width) => {
            let room = width.saturating_sub(format!("{USAGE} {line} ").len());
            loaded.usage_within(app.program(), room)
        }
        None => loaded.usage(app.program()),
    };
    page.labelled(USAGE, &usage);

    let spellings = grammar::spellings(command, types);
    let own = |form| -> Vec<Term> {
        spellings
            .iter()
            .filter(|it| it.form == form)
            .map(|it| own_term(it, command, types))
            .collect()
    };
    let shown = Flag::ALL.iter().copied().filter(|flag| flag.is_shown_for(command));
    let (prominent, common): (Vec<_>, Vec<_>) = shown.partition(|it| it.is_prominent_for(command));
    let term =
        |flag: &Flag| framework_term(*flag, flag.short_for(command), &flag.name_for(command));
    let mut options = own(Form::Main);
    options.extend(setting_terms(app, Some(command)));
    options.extend(prominent.iter().map(term));
    page.lists([("Arguments", own(Form::Positional)), (OPTIONS, options)]);

    if !command.examples.is_empty() {
        page.heading("Examples");
        for example in &command.examples {
            page.code(&format!("{line} {example}"));
        }
    }
    if extent == Extent::All {
        page.lists([(COMMON_OPTIONS, common.iter().map(term).collect())]);
    } else {
        let common = common.iter().filter(|flag| **flag != Flag::Help);
        let names: Vec<_> = common.map(|flag| format!("--{}", flag.name_for(command))).collect();
        page.heading(COMMON_OPTIONS);
        page.indented(&names.join(", "));
        page.indented(&format!(
            "Run `{} help {} {ALL}` to see what they do.",
            app.program(),
            command.name
        ));
    }
    page.finish()
}

fn setting_terms<'a>(app: &'a App, command: Option<&'a Command>) -> impl Iterator<Item = Term> {
    setting_flags::shown(app, command).map(|(setting, name)| {
        flag_term(None, &name, Some(&setting.value_name()), &one_line(&setting.description))
    })
}

fn command_term(child: &Group) -> Term {
    let summary = one_line(&child.summary);
    let about = summary.strip_suffix('.').filter(|it| !it.ends_with('.')).unwrap_or(&summary);
    Term { label: split_name(&child.name).1.to_owned(), about: about.to_owned() }
}

fn about(command: &Command) -> String {
    let stdin = "Given no arguments, it reads them from stdin as JSON.";
    let deprecation = command.deprecated.as_ref().map(|advice| format!("Deprecated: {advice}"));
    join_paragraphs([
        command.summary.as_str(),
        command.description.as_str(),
        &command.relation_sentences(Param::spelling).join(" "),
        &aliases(&command.aliases),
        if command.stdin_json { stdin } else { "" },
        deprecation.as_deref().unwrap_or_default(),
    ])
}

fn aliases(words: &[String]) -> String {
    if words.is_empty() { String::new() } else { format!("Aliases: {}", words.join(", ")) }
}

fn own_term(spelling: &Spelling<'_>, command: &Command, types: &Types) -> Term {
    let param = spelling.param;
    let about = describe(param, command, types);
    let Some(long) = spelling.text.strip_prefix("--") else {
        let name = &spelling.text;
        let label = if param.must_be_given() { format!("<{name}>") } else { format!("[{name}]") };
        let repeats = if types.items(&param.schema).is_some() { "..." } else { "" };
        return Term { label: label + repeats, about };
    };
    let value = if is_switch(param, types) {
        None
    } else if variants(&param.schema, types).is_empty() {
        Some(value_name(&param.schema, types))
    } else {
        Some("CHOICE".to_owned())
    };
    flag_term(param.short, long, value.as_deref(), &about)
}

fn describe(param: &Param, command: &Command, types: &Types) -> String {
    let schema = &param.schema;
    let documented = if schema.description.is_empty() { types.resolve(schema) } else { schema };
    let mut text = one_line(&documented.description);
    for note in notes(param, types) {
        text += &format!(" [{}]", one_line(&note));
    }
    if let Some(flag) = Place::of(param, types).other_flag(command) {
        text += &format!(" [or {flag}]");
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

fn framework_term(flag: Flag, short: Option<char>, name: &str) -> Term {
    flag_term(short, name, flag.value_name(), flag.help())
}

fn flag_term(short: Option<char>, long: &str, value: Option<&str>, about: &str) -> Term {
    let short = short.map(|letter| format!("-{letter},")).unwrap_or_default();
    let value = value.map(|name| format!(" <{name}>")).unwrap_or_default();
    Term { label: format!("{short:3} --{long}{value}"), about: about.to_owned() }
}
