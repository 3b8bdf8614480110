//! The agent skill: prose that an author owns, around a block that is generated.

mod inert;
mod markers;
mod references;
mod table;

use askama::Template;

pub use markers::{has_markers, splice};

use self::inert::inert;
use self::table::{Section, marks, row, sections};
use super::{File, literal};
use crate::Error;
use crate::manifest::{Command, Flag, Flow, Manifest, Surface};
use crate::text::{code_span, kebab, one_line, shorten};

/// The first line of each generated reference, by which a later run tells it from an author's.
const GENERATED: &str = "<!-- AUTO-GEN:FILE -->";

/// A longer table moves into `references/`, a file per group.
const LONGEST_TABLE: usize = 7000;
/// With more groups than this, the index has only their names.
const MOST_DESCRIBED: usize = 20;
const MOST_LISTED: usize = 150;

/// The parts of a skill that follow the CLI.
#[derive(Clone, Debug)]
pub struct Generated {
    /// What goes between the markers in `SKILL.md`.
    pub block: String,
    /// The files under `references/`, for a large CLI.
    pub references: Vec<File>,
}

#[derive(Template)]
#[template(path = "skill/SKILL.md", escape = "none")]
struct Starter<'a> {
    name: String,
    description: String,
    cli: &'a str,
}

#[derive(Template)]
#[template(path = "skill/commands.md", escape = "none")]
struct Block<'a> {
    cli: &'a str,
    install: Option<String>,
    login: Option<String>,
    search: Option<&'a str>,
    explain: Option<&'a str>,
    batch: Option<&'a str>,
    commands: Vec<&'a Command>,
    rows: Vec<String>,
    index: &'a [Section<'a>],
    is_index_brief: bool,
    unlisted: usize,
}

impl Block<'_> {
    fn has_keys(&self) -> bool {
        self.commands.iter().any(|command| command.idempotency.is_some())
    }

    fn has_masks(&self) -> bool {
        self.commands.iter().any(|command| crate::manifest::Flag::Reveal.is_shown_for(command))
    }

    fn has_bodies(&self) -> bool {
        self.commands.iter().any(|command| Flag::FromFile.is_shown_for(command))
    }

    fn has_mark(&self, mark: &str) -> bool {
        self.commands.iter().any(|command| marks(command).contains(&mark))
    }
}

/// Whether a file is a reference that [`generate`] made, which a later run may replace or remove.
pub fn is_generated(content: &[u8]) -> bool {
    content.starts_with(GENERATED.as_bytes())
}

/// The nearest valid skill name to `name`.
pub fn valid_name(name: &str) -> String {
    let name = kebab(name);
    name.get(..64).unwrap_or(&name).trim_end_matches('-').to_owned()
}

/// A `SKILL.md` to start from, with nothing yet between its markers.
pub fn starter(manifest: &Manifest, name: &str) -> Result<String, Error> {
    // YAML would read such a name as a number, a boolean or null.
    let is_word = name.starts_with(|c: char| c.is_ascii_lowercase())
        && !["true", "false", "null", "yes", "no", "on", "off", "y", "n"].contains(&name);
    let name = if is_word { name.to_owned() } else { literal(name) };
    let description = literal(&description(manifest));
    let starter =
        Starter { name, description, cli: &inert(&markers::escape_markers(manifest.program())) };
    Ok(File::render("", &starter)?.text().into_owned())
}

/// The command table, or the index of groups with a file for each.
pub fn generate(manifest: &Manifest) -> Result<Generated, Error> {
    let commands: Vec<_> = manifest.listed_on(Surface::Skill).collect();
    let mut rows: Vec<_> = commands.iter().map(|it| row(it, &manifest.types)).collect();
    let mut index = Vec::new();
    if rows.iter().map(String::len).sum::<usize>() > LONGEST_TABLE {
        rows.clear();
        index = sections(manifest);
    }
    let mut references = Vec::new();
    for section in &index {
        references.extend(references::references(manifest, section)?);
    }
    let block = Block {
        cli: manifest.program(),
        install: install(manifest),
        login: login(manifest),
        search: manifest.builtin("commands"),
        explain: manifest.builtin("explain"),
        batch: manifest.builtin("batch"),
        commands,
        rows,
        index: &index[..index.len().min(MOST_LISTED)],
        is_index_brief: index.len() > MOST_DESCRIBED,
        unlisted: index.len().saturating_sub(MOST_LISTED),
    };
    let block = inert(&markers::escape_markers(File::render("", &block)?.text().trim()));
    Ok(Generated { block, references })
}

/// The skill's description. It is short, because an agent has it in its context on every turn.
fn description(manifest: &Manifest) -> String {
    let sections = sections(manifest);
    let mut topics: Vec<_> = sections.iter().filter(|section| section.is_group).collect();
    topics.sort_by_key(|section| std::cmp::Reverse(section.commands.len()));
    let topics: Vec<_> =
        topics.iter().take(8).map(|section| section.name.replace('-', " ")).collect();
    let subject = match topics.split_last() {
        None => manifest.name.clone(),
        Some((only, [])) => format!("{} {only}", manifest.name),
        Some((last, others)) => format!("{} {} or {last}", manifest.name, others.join(", ")),
    };
    let about = one_line(&manifest.description);
    let about = shorten(about.trim_end_matches('.'), 200);
    let stop = if about.is_empty() { "" } else { ". " };
    let mut text = format!("{about}{stop}Use when a task involves {subject}.")
        .replace('<', "‹")
        .replace('>', "›");
    // Validators cut the frontmatter at the first `---`, even inside a value.
    while text.contains("---") {
        text = text.replace("---", "—");
    }
    shorten(&inert(&text), 1024).into_owned()
}

fn install(manifest: &Manifest) -> Option<String> {
    let line = manifest.install.as_deref().or(manifest.packages.repository.as_deref())?.trim();
    (!line.is_empty()).then(|| code_span(line))
}

fn login(manifest: &Manifest) -> Option<String> {
    let auth = manifest.auth.as_ref()?;
    let cli = manifest.program();
    let prefix = &manifest.env_prefix;
    let variables: Vec<_> =
        auth.asked_for(&[]).iter().map(|secret| format!("`{prefix}{secret}`")).collect();
    let variables = variables.join(" and ");
    let flow = auth.oauth.as_ref().map(|oauth| oauth.flow);
    let usual = match (flow, manifest.builtin("auth login")) {
        (Some(Flow::ClientCredentials), _) => {
            format!("ask the user to set `{prefix}CLIENT_ID` and `{prefix}CLIENT_SECRET`")
        }
        (Some(Flow::Device), Some(login)) => format!(
            "run `{cli} {login}`, show the user its `verification_url` and `user_code`, then run `{cli} {login} --resume`"
        ),
        (_, Some(login)) => format!("ask the user to run `{cli} {login}` or set {variables}"),
        (_, None) => format!("ask the user to set {variables}"),
    };
    let has_others = manifest.commands.iter().any(|command| !command.credentials.is_empty());
    let others = " (some commands take another credential, which the hint names)";
    Some(if has_others { usual + others } else { usual })
}
