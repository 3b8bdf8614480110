//! The first page: what the CLI is, and what holds for all its commands.

use askama::Template;

use super::blocks::blocks;
use super::outline::{Entry, Outline};
use super::page::table;
use super::text::{code, code_block, inline, link, plain};
use crate::Error;
use crate::manifest::{Category, Flag, Flow, Manifest, join_name};
use crate::render::File;

const EXIT_CODES: &[(Category, &str)] = &[
    (Category::Api, "The API refused or failed"),
    (Category::Validation, "An argument is missing or wrong"),
    (Category::Config, "The login, a permission or a setting is missing or wrong"),
    (Category::Network, "The API could not be reached"),
    (Category::Internal, "The CLI or this machine failed"),
    (Category::Policy, "A policy forbids the call"),
    (Category::Confirmation, "The command needs confirmation, which `--yes` gives"),
];

/// Each field is Markdown, and is empty if there is nothing to say.
#[derive(Template)]
#[template(path = "markdown/index.md", escape = "none")]
struct Index {
    title: String,
    description: String,
    version: String,
    install: String,
    commands: String,
    tools: String,
    login: String,
    set: String,
    settings: String,
    variables: String,
    common_flags: String,
    other_flags: String,
    exit_codes: String,
}

pub(super) fn page(manifest: &Manifest, outline: &Outline<'_>) -> Result<File, Error> {
    let entries = outline.sections.iter().take(1).flat_map(|top| outline.entries(top));
    let (mut commands, mut tools): (Vec<_>, Vec<_>) = entries.partition(|it| it.calls_api);
    if commands.is_empty() {
        commands.append(&mut tools);
    }
    let contents =
        |it: Vec<Entry<'_>>| table(["Command", "Description"], it.iter().map(Entry::row));
    let settings = manifest.settings.iter().map(|setting| {
        // A helper is a program, so no variable can name one.
        let has_variable = !setting.key.ends_with("_helper");
        let variable = has_variable.then(|| code(&manifest.env_name(&setting.key)));
        [code(&setting.key), variable.unwrap_or_default(), inline(&setting.description)]
    });
    let exit_codes = EXIT_CODES.iter().map(|(category, meaning)| (category.exit_code(), *meaning));
    let exit_codes = [(0, "Success")].into_iter().chain(exit_codes);
    let (common_flags, other_flags) = flags(manifest, outline);
    let index = Index {
        title: plain(manifest.program()),
        description: blocks(&manifest.description),
        version: plain(&manifest.version),
        install: manifest.install.as_deref().map(|it| code_block("text", it)).unwrap_or_default(),
        commands: contents(commands),
        tools: contents(tools),
        login: login(manifest, outline).unwrap_or_default(),
        set: builtin(manifest, outline, "config set").unwrap_or_default(),
        settings: table(["Setting", "Variable", "Description"], settings),
        variables: variables(manifest),
        common_flags,
        other_flags,
        exit_codes: table(
            ["Code", "Meaning"],
            exit_codes.map(|(code, meaning)| [code.to_string(), meaning.to_owned()]),
        ),
    };
    File::render("index.md", &index)
}

/// A link to a built-in command, unless it was dropped.
fn builtin(manifest: &Manifest, outline: &Outline<'_>, usual: &str) -> Option<String> {
    let name = manifest.builtin(usual)?;
    Some(link(&join_name(manifest.program(), name), &outline.target_of(name)?))
}

fn login(manifest: &Manifest, outline: &Outline<'_>) -> Option<String> {
    let auth = manifest.auth.as_ref()?;
    let variable = |key: &str| code(&manifest.env_name(key));
    let variables: Vec<_> = auth.asked_for(&[]).iter().map(|secret| variable(secret)).collect();
    let variables = variables.join(" and ");
    let how = match auth.oauth.as_ref().map(|oauth| oauth.flow) {
        Some(Flow::ClientCredentials) => {
            return Some(format!(
                "Set {} and {}.",
                variable("client_id"),
                variable("client_secret")
            ));
        }
        Some(Flow::Device) => "shows a code to enter in a browser",
        Some(Flow::AuthorizationCode) => "opens a browser",
        None => "asks for your credential and stores it",
    };
    Some(match builtin(manifest, outline, "auth login") {
        Some(login) => format!("Run {login}, which {how}. In a script, set {variables}."),
        None => format!("Set {variables}."),
    })
}

/// Those that stand for no setting.
fn variables(manifest: &Manifest) -> String {
    let mut rows = Vec::new();
    let mut add =
        |key: &str, about: &str| rows.push([code(&manifest.env_name(key)), about.to_owned()]);
    for secret in manifest.auth.iter().flat_map(|auth| auth.secret_names()) {
        add(secret, "A credential, in place of a stored login");
        add(&format!("{secret}_FILE"), "The path of a file that holds it");
    }
    add("profile", "The profile to use");
    add("home", "The folder for settings and logins");
    table(["Variable", "Description"], rows)
}

/// The tables of the framework's flags: those that help shows for every command, and for some.
/// Local commands lack the flags for requests, so they have no say in the first.
fn flags(manifest: &Manifest, outline: &Outline<'_>) -> (String, String) {
    let row = |short: Option<char>, name: &str, value: Option<&str>, help: &str| {
        let short = short.map(|letter| format!("`-{letter}`, ")).unwrap_or_default();
        let value = value.map(|value| format!(" <{value}>")).unwrap_or_default();
        [short + &code(&format!("--{name}{value}")), inline(help)]
    };
    let mut common = Vec::new();
    let mut others = Vec::new();
    for setting in &manifest.setting_flags {
        common.push(row(None, &setting.flag(), Some(&setting.value_name()), &setting.description));
    }
    let calls_api = outline.commands().any(|command| !command.local);
    for flag in Flag::ALL {
        if !outline.commands().any(|command| flag.is_shown_for(command)) {
            continue;
        }
        let mut deciding = outline.commands().filter(|command| !calls_api || !command.local);
        let rows = if deciding.all(|it| flag.is_shown_for(it)) { &mut common } else { &mut others };
        rows.push(row(flag.short(), flag.name(), flag.value_name(), flag.help()));
    }
    let titles = ["Flag", "Description"];
    (table(titles, common), table(titles, others))
}
