//! `skills gen`, which keeps the copy in the author's repository current.

use std::fmt::Display;
use std::path::Path;

use agent_cli_codegen::render::File;
use agent_cli_codegen::render::skill::{self, is_generated, splice, valid_name};
use serde_json::{Value, json};

use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::ext::file_changes::FileChanges;
use crate::ext::skills::{MAIN_FILE, names_in, read};
use crate::manifest::Effect;
use crate::{command, model};

/// Write a skill's generated parts, and keep the rest.
#[command(local, example = "--init")]
pub(super) struct Gen {
    /// The skill; by default the CLI's name.
    #[arg(positional, pattern = "^[a-z0-9]+(-[a-z0-9]+)*$", max_length = 64)]
    name: Option<String>,
    /// Start a new skill.
    init: bool,
    /// Overwrite files that are in the way.
    force: bool,
    /// Write nothing, and exit 3 if the skill is out of date.
    check: bool,
    /// The folder that holds the skills.
    #[arg(default = "skills")]
    dir: String,
}

#[model]
#[schemars(rename = "GeneratedSkill")]
pub(super) struct Report {
    path: String,
    written: Vec<String>,
    removed: Vec<String>,
}

impl Run for Gen {
    type Output = Report;

    async fn run(self, cx: &Context) -> Result<Report> {
        let name = self.name.clone().unwrap_or_else(|| valid_name(cx.name()));
        let folder = Path::new(&self.dir).join(&name);
        let changes = plan(cx, &folder, self.render(cx, &name, &folder)?)?;
        if !self.force
            && let Some(path) = changes.foreign().first()
        {
            return Err(already_exists(&folder.join(path)));
        }
        if self.check {
            changes.require_up_to_date(&folder)?;
        } else {
            changes.apply(cx)?;
            self.warn_of_unwatched_folder(cx);
        }
        Ok(Report {
            path: folder.to_string_lossy().into_owned(),
            written: changes.written(),
            removed: changes.removed(),
        })
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.run(cx).await?))
    }

    fn effect(&self) -> Effect {
        if self.check { Effect::Read } else { Effect::Write }
    }
}

impl Gen {
    /// `SKILL.md` and the generated references, as they should be.
    fn render(&self, cx: &Context, name: &str, folder: &Path) -> Result<Vec<File>> {
        let manifest = cx.manifest()?;
        let main = folder.join(MAIN_FILE);
        let unusable = |cause: &dyn Display| {
            let message = format!("In {}, {cause}; nothing was changed", main.display());
            Error::config("invalid_config", message)
        };
        let existing = read(&cx.path(&main))?;
        let text = if self.init {
            if existing.is_some() && !self.force {
                return Err(already_exists(&main));
            }
            skill::starter(&manifest, name).map_err(Error::contract)?
        } else if let Some(bytes) = existing {
            // No other encoding is converted, so that every byte outside the markers stays as it is.
            String::from_utf8(bytes).map_err(|_| unusable(&"the text is not UTF-8"))?
        } else {
            let subtype = if self.check { "out_of_date" } else { "missing_config" };
            return Err(Error::config(subtype, format!("There is no {}", main.display()))
                .hint("Pass --init to start one"));
        };
        let generated = skill::generate(&manifest).map_err(Error::contract)?;
        let text = splice(&text, &generated.block).map_err(|cause| unusable(&cause))?;
        Ok([File::new(MAIN_FILE, text)].into_iter().chain(generated.references).collect())
    }

    /// No macro can have cargo watch a folder, so a new file would miss the next build.
    fn warn_of_unwatched_folder(&self, cx: &Context) {
        let beside = |name| cx.path(&self.dir).with_file_name(name).exists();
        if beside("Cargo.toml") && !beside("build.rs") {
            let advice = "So that cargo embeds new files, add a build.rs that prints";
            cx.notice("unwatched", format!("{advice} `cargo::rerun-if-changed={}`", self.dir));
        }
    }
}

/// The changes that make `folder` hold `files`, and no generated reference to a group that is gone.
fn plan(cx: &Context, folder: &Path, files: Vec<File>) -> Result<FileChanges> {
    let mut changes = FileChanges::new(cx, folder);
    for name in names_in(&cx.path(folder).join("references")) {
        let path = format!("references/{name}");
        if !files.iter().any(|file| file.path == path) {
            changes.remove(&path, is_generated);
        }
    }
    for file in files {
        // The new SKILL.md already holds all that its author wrote in the old one.
        let is_main = file.path == MAIN_FILE;
        changes.update(file, |on_disk| is_main || is_generated(on_disk))?;
    }
    Ok(changes)
}

fn already_exists(path: &Path) -> Error {
    Error::api("already_exists", format!("{} exists; nothing was changed", path.display()))
        .hint("Pass --force to replace it")
}
