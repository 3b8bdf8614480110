//! One command's part of its group's page.

use super::page::Page;
use super::text::{code, code_block, inline};
use super::types::{Describer, sentence, value};
use crate::manifest::{
    Command, Effect, Flag, Manifest, Param, Returns, Secrets, join_name, split_name,
};
use crate::schema::{Kind, Schema};
use crate::text::shorten;
use crate::usage::{synopsis, term};

/// A term may list all values of a named type.
const LONGEST_TERM: usize = 200;
const LONGEST_SYNOPSIS: usize = 2000;

pub(super) fn describe(
    page: &mut Page,
    manifest: &Manifest,
    command: &Command,
    describer: &Describer<'_>,
) {
    let line = join_name(manifest.program(), &command.name);
    page.heading(2, &line);
    page.block(&inline(&command.summary));
    page.block(&command.deprecated.as_deref().map(deprecation).unwrap_or_default());
    page.docs(&command.description);
    let synopsis = synopsis(command, &manifest.types);
    page.block(&code_block("text", &format!("{line} {}", shorten(&synopsis, LONGEST_SYNOPSIS))));
    page.block(&aliases(manifest.program(), &command.name, &command.aliases));
    page.list(&behaviour(manifest, command));
    arguments(page, manifest, command, describer);
    output(page, command, describer);
    if !command.examples.is_empty() {
        let examples: Vec<_> = command.examples.iter().map(|it| format!("{line} {it}")).collect();
        page.heading(3, "Examples");
        page.block(&code_block("sh", &examples.join("\n")));
    }
}

/// The other ways to type the command or group `name`.
pub(super) fn aliases(program: &str, name: &str, words: &[String]) -> String {
    let parent = split_name(name).0;
    let lines = words.iter().map(|word| join_name(program, &join_name(parent, word)));
    if words.is_empty() {
        String::new()
    } else {
        format!("Also typed as {}.", codes(lines, " or "))
    }
}

fn deprecation(advice: &str) -> String {
    format!("**Deprecated.** {}", sentence(inline(advice))).trim_end().to_owned()
}

fn codes(texts: impl IntoIterator<Item = impl AsRef<str>>, separator: &str) -> String {
    texts.into_iter().map(|text| code(text.as_ref())).collect::<Vec<_>>().join(separator)
}

fn flag(flag: Flag, command: &Command) -> String {
    code(&format!("--{}", flag.name_for(command)))
}

/// What calling it does and needs, a line each.
fn behaviour(manifest: &Manifest, command: &Command) -> Vec<String> {
    let flag = |it| flag(it, command);
    let mut lines = Vec::new();
    let mut add = |title: &str, text: String| lines.push(format!("**{title}:** {text}"));
    let preview = format!("{} shows what it would do.", flag(Flag::DryRun));
    match command.effect {
        // `batch` and `mcp serve` are such commands, and what they run may well write.
        Effect::Read if command.local => {}
        Effect::Read => add("Effect", "read. It changes nothing.".to_owned()),
        Effect::Write => add("Effect", format!("write. {preview}")),
        Effect::Destructive => add("Effect", format!("destructive. {preview}")),
    }
    if command.needs_confirmation() {
        add(
            "Confirmation",
            format!("it asks at a terminal, and elsewhere needs {}.", flag(Flag::Yes)),
        );
    }
    if command.idempotency.is_some() {
        add(
            "Repeats",
            format!("a repeat with the same {} is harmless.", flag(Flag::IdempotencyKey)),
        );
    }
    if command.returns == Returns::Pages {
        let [all, most, next] = [Flag::AllPages, Flag::MaxItems, Flag::NextToken].map(flag);
        add(
            "Paging",
            format!("it fetches one page. {all} or {most} fetch more, and {next} goes on."),
        );
    }
    if let Some(task) = &command.task {
        let mut text = format!("it starts a long task, and {} waits for that.", flag(Flag::Await));
        if task.people_wait {
            text += &format!(
                " With text output it waits anyway, unless given {}.",
                flag(Flag::NoAwait)
            );
        }
        add("Task", text);
    }
    if command.stdin_json {
        add("Input", "given no arguments, it reads them from stdin as JSON.".to_owned());
    }
    if let Some(auth) = manifest.auth.as_ref().filter(|_| !command.local) {
        let variables = |secrets: &Vec<String>| {
            codes(secrets.iter().map(|secret| manifest.env_name(secret)), " and ")
        };
        if command.anonymous {
            add("Login", "none is needed.".to_owned());
        } else if !command.credentials.is_empty() {
            let choices: Vec<_> =
                auth.accepted(&command.credentials).iter().map(variables).collect();
            add("Login", format!("it takes {}.", choices.join(", or ")));
        }
    }
    if !command.scopes.is_empty() {
        add("Scopes", codes(&command.scopes, ", "));
    }
    if let Some(route) = &command.route {
        add("Request", code(&route.endpoint()));
    }
    lines
}

fn arguments(page: &mut Page, manifest: &Manifest, command: &Command, describer: &Describer<'_>) {
    let params = command.ordered_params();
    if params.is_empty() {
        return;
    }
    page.heading(3, "Arguments");
    let rows = params.iter().map(|param| argument(manifest, param, describer));
    page.table(["Argument", "Type", "Default", "Description"], rows);
    page.list(&command.relation_sentences(|param| code(&param.spelling())));
    for param in params {
        let fields = describer.fields(&param.schema);
        if fields.is_empty() {
            continue;
        }
        let name = code(&param.spelling());
        if manifest.types.items(&param.schema).is_some() {
            page.block(&format!("Each item of {name} has these fields:"));
        } else {
            let one = code(&format!("--{}.FIELD", param.flag));
            page.block(&format!("The fields of {name}, which {one} sets one by one:"));
        }
        page.block(&fields);
    }
}

fn argument(manifest: &Manifest, param: &Param, describer: &Describer<'_>) -> [String; 4] {
    let short = param.short.map(|letter| format!("-{letter}"));
    let term = shorten(&term(param, &manifest.types), LONGEST_TERM).into_owned();
    let setting = param.setting.as_ref().map(|key| format!("the setting {}", code(key)));
    let default = param.shown_default().filter(|it| !it.is_null()).map(value);
    let defaults: Vec<_> = setting.into_iter().chain(default).collect();

    let mut sentences = Vec::new();
    if param.must_be_given() && !param.piped {
        sentences.push("**Required.**".to_owned());
    }
    sentences.push(describer.description(&param.schema));
    if param.piped {
        sentences.push("Its records can be piped to stdin.".to_owned());
    }
    sentences.extend(describer.facts(&param.schema));
    if !param.aliases.is_empty() {
        let aliases = param.aliases.iter().map(|alias| format!("--{alias}"));
        sentences.push(format!("Also typed as {}.", codes(aliases, " or ")));
    }
    sentences.extend(param.deprecated.as_deref().map(deprecation));
    sentences.retain(|sentence| !sentence.is_empty());
    [
        codes(short.into_iter().chain([term]), ", "),
        describer.name_without_null(&param.schema),
        defaults.join(", or else "),
        sentences.join(" "),
    ]
}

fn output(page: &mut Page, command: &Command, describer: &Describer<'_>) {
    let flag = |it| flag(it, command);
    let typed = |page: &mut Page, subject: &str, schema: &Schema| {
        if schema.kind == Kind::Any {
            return page.block(&format!("{subject} has no declared type."));
        }
        let mut sentences = vec![format!("{subject} has the type {}.", describer.name(schema))];
        sentences.extend(describer.facts(schema));
        page.block(&sentences.join(" "));
        page.block(&describer.fields(schema));
    };
    page.heading(3, "Output");
    match command.returns {
        Returns::Json | Returns::Pages => typed(page, "`data`", &command.output),
        Returns::Stream => typed(page, "Records are printed as they arrive. Each", &command.output),
        Returns::File => page.block(&format!("A file, which {} saves.", flag(Flag::OutputFile))),
        Returns::Text => page.block("Plain text."),
    }
    if let Some(task) = &command.task {
        typed(page, "The result of the task", &task.output);
    }
    if let Some(route) = &command.route {
        if let Some(switch) = route.stream_when.as_ref().and_then(|name| command.param(name)) {
            let switch = code(&switch.spelling());
            page.block(&format!("With {switch}, records are printed as they arrive."));
        }
        if !route.meta.is_empty() {
            page.block(&format!("`meta` also has {}.", codes(route.meta.keys(), ", ")));
        }
    }
    page.block(&match command.secrets {
        Some(Secrets::Masked) => {
            format!("Secret fields are masked, unless {} is given.", flag(Flag::Reveal))
        }
        Some(Secrets::Issued) => {
            "It shows a new secret, which may never be shown again.".to_owned()
        }
        None => String::new(),
    });
}
