//! What help says, which follows from the manifest and the table of framework flags.

use std::sync::Arc;

use agent_cli_codegen::text::{join_paragraphs, one_line, shorten};
use agent_cli_codegen::usage::synopsis;

use super::grammar::{self, Form};
use super::headings::{self, AUTHORS_TOOLS};
use super::help_arguments::Arguments;
use super::help_brief;
use super::help_page::{HelpPage, Term};
use super::setting_flags;
use crate::base::Result;
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::permissions::Permissions;
use crate::host::Host;
use crate::manifest::{Command, Flag, Group, Param, join_name, split_name};

/// Beside `help` or `--help`, it asks for what is otherwise folded away.
pub(super) const ALL: &str = "--all";
const USAGE: &str = "Usage:";
const OPTIONS: &str = "Options";
const COMMON_OPTIONS: &str = "Common options";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    /// For a command whose usual help is too long.
    Brief,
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
    let whole = command_page(app, host, loaded, extent);
    if extent == Extent::All || whole.len() <= help_brief::MOST_BYTES {
        return whole;
    }
    command_page(app, host, loaded, Extent::Brief)
}

fn command_page(app: &Arc<App>, host: &Host, loaded: &Loaded, extent: Extent) -> String {
    let longest = if extent == Extent::Brief { help_brief::LONGEST_TEXT } else { usize::MAX };
    let (command, types) = (&loaded.definition.command, &loaded.types);
    let line = format!("{} {}", app.program(), command.name);
    let mut page = HelpPage::new(host);
    page.docs(&shorten(&about(command), longest));
    if let Some(refusal) = Permissions::for_help(app, host).refusal_in_advance(command) {
        page.lines(&format!("It is refused by {refusal}."));
    }
    page.labelled(USAGE, &format!("{line} {}", shorten(&synopsis(command, types), longest)));

    let spellings = grammar::spellings(command, types);
    let params = |form| spellings.iter().filter(move |it| it.form == form).map(|it| it.param);
    let arguments = Arguments::new(command, types, extent);
    let own = |form| -> Vec<Term> {
        if extent == Extent::Brief {
            return help_brief::terms(params(form).collect(), |it| arguments.term(it));
        }
        params(form).map(|it| arguments.term(it)).collect()
    };
    let shown = Flag::ALL.iter().copied().filter(|flag| flag.is_shown_for(command));
    let (prominent, common): (Vec<_>, Vec<_>) = shown.partition(|it| it.is_prominent_for(command));
    let term =
        |flag: &Flag| framework_term(*flag, flag.short_for(command), &flag.name_for(command));
    let mut options = own(Form::Main);
    options.extend(prominent.iter().map(term));
    options.extend(setting_terms(app, Some(command)));
    page.lists([("Arguments", own(Form::Positional)), (OPTIONS, options)]);
    if let Some(legend) = arguments.legend() {
        page.aside(legend);
    }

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
    if extent == Extent::Brief {
        page.lines(&help_brief::advice(app, command));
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

fn framework_term(flag: Flag, short: Option<char>, name: &str) -> Term {
    flag_term(short, name, flag.value_name(), flag.help())
}

fn flag_term(short: Option<char>, long: &str, value: Option<&str>, about: &str) -> Term {
    let value = value.map(|name| format!(" <{name}>")).unwrap_or_default();
    Term::flag(short, &format!("--{long}{value}"), about.to_owned())
}
