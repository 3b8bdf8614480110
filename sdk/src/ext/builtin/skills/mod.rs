//! `skills list` and `skills read`, which serve the copies inside the binary.

mod generate;
mod sync;

use agent_cli_codegen::render::skill::valid_name;
pub(super) use sync::stale_copies;

use crate::base::{Error, Result};
use crate::call::{Commands, Context, Run, Text};
use crate::ext::skills::{Bundle, MAIN_FILE, Skill};
use crate::{command, commands, model};

pub(super) fn commands() -> Commands {
    commands![List, Read, generate::Gen, sync::Sync, sync::Remove]
}

fn skills(cx: &Context) -> Result<Vec<Skill>> {
    Bundle::of(cx.app()).render(&cx.manifest()?)
}

/// The skill called `name`. With no name, the CLI's own, or else its first.
pub(super) fn choose(cx: &Context, mut skills: Vec<Skill>, name: Option<&str>) -> Result<Skill> {
    let wanted = name.map_or_else(|| valid_name(cx.name()), str::to_owned);
    if let Some(index) = skills.iter().position(|skill| skill.name == wanted) {
        return Ok(skills.swap_remove(index));
    }
    if name.is_none() && !skills.is_empty() {
        return Ok(skills.swap_remove(0));
    }
    Err(not_among("skill", &wanted, skills.iter().map(|skill| &*skill.name)))
}

fn not_among<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    Error::invalid(format!("There is no {noun} `{name}`"))
        .hint(format!("Choose one of: {}", known.collect::<Vec<_>>().join(", ")))
}

#[model]
#[schemars(rename = "SkillListing")]
struct Listing {
    name: String,
    description: String,
    files: Vec<String>,
}

/// List the skills inside this binary.
#[command(effect = "read", local)]
struct List;

impl Run for List {
    type Output = Vec<Listing>;

    async fn run(self, cx: &Context) -> Result<Vec<Listing>> {
        let listing = |skill: Skill| Listing {
            description: skill.frontmatter("description").unwrap_or_default(),
            files: skill.files.into_iter().map(|file| file.path).collect(),
            name: skill.name,
        };
        Ok(skills(cx)?.into_iter().map(listing).collect())
    }
}

/// Print a skill, or one of its files.
#[command(effect = "read", local, example = "references/orders.md")]
struct Read {
    /// A skill, a file of the CLI's own skill, or SKILL/FILE.
    #[arg(positional)]
    name: Option<String>,
    /// A file of that skill; by default SKILL.md.
    #[arg(positional)]
    file: Option<String>,
}

impl Run for Read {
    type Output = Text;

    async fn run(self, cx: &Context) -> Result<Text> {
        let skills = skills(cx)?;
        let path = [self.name, self.file].into_iter().flatten().collect::<Vec<_>>().join("/");
        let (first, rest) = path.split_once('/').unwrap_or((&path, ""));
        let is_skill = skills.iter().any(|skill| skill.name == first);
        let name = is_skill.then_some(first);
        let file = if is_skill { rest } else { &path };
        let file = if file.is_empty() { MAIN_FILE } else { file };
        let names: Vec<_> = skills.iter().map(|skill| skill.name.clone()).collect();
        let skill = choose(cx, skills, name)?;
        let Some(found) = skill.files.iter().find(|it| it.path == file) else {
            let files = skill.files.iter().map(|it| it.path.as_str());
            return Err(match name {
                Some(_) => not_among("file", file, files),
                None => not_among("skill or file", file, names.iter().map(|it| &**it).chain(files)),
            });
        };
        String::from_utf8(found.content.to_vec()).map(Text).map_err(|_| {
            Error::invalid(format!("`{file}` is not text")).hint("Install the skill to get it")
        })
    }
}
