//! `skills gen`, which keeps the copy in the author's repository current.

use std::fmt::Display;
use std::path::Path;

use agent_cli_codegen::render::File;
use agent_cli_codegen::render::skill::{self, is_generated, splice, valid_name};
use serde_json::{Value, json};

use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::ext::skills::{MAIN_FILE, names_in, read, remove_files};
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
        let files = self.render(cx, &name, &folder)?;
        let removed = obsolete(&cx.path(&folder), &files);
        let changed = self.changed(cx, &folder, files)?;
        let written: Vec<_> = changed.iter().map(|file| file.path.clone()).collect();
        if self.check && !(written.is_empty() && removed.is_empty()) {
            let paths = [written, removed].concat().join(", ");
            let message = format!("{} is out of date: {paths}", folder.display());
            return Err(
                Error::config("out_of_date", message).hint("Run the same command without --check")
            );
        }
        if !cx.is_dry_run() {
            for file in &changed {
                cx.write_file(folder.join(&file.path), &file.content)?;
            }
            remove_files(&cx.path(&folder), &removed)?;
        }
        if !self.check {
            self.warn_of_unwatched_folder(cx);
        }
        Ok(Report { path: folder.to_string_lossy().into_owned(), written, removed })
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
        let (manifest, main) = (cx.manifest()?, folder.join(MAIN_FILE));
        let unusable = |cause: &dyn Display| {
            let message = format!("In {}, {cause}; nothing was changed", main.display());
            Error::config("invalid_config", message)
        };
        let text = match (read(&cx.path(&main))?, self.init) {
            (Some(_), true) if !self.force => return Err(in_the_way(&main)),
            (_, true) => skill::starter(&manifest, name).map_err(Error::contract)?,
            // Not decoded, so that every byte outside the markers can be written back.
            (Some(bytes), false) => {
                String::from_utf8(bytes).map_err(|_| unusable(&"the text is not UTF-8"))?
            }
            (None, false) => {
                let subtype = if self.check { "out_of_date" } else { "missing_config" };
                return Err(Error::config(subtype, format!("There is no {}", main.display()))
                    .hint("Pass --init to start one"));
            }
        };
        let generated = skill::generate(&manifest).map_err(Error::contract)?;
        let text = splice(&text, &generated.block).map_err(|cause| unusable(&cause))?;
        Ok([File::new(MAIN_FILE, text)].into_iter().chain(generated.references).collect())
    }

    /// Those of `files` that differ from the disk in more than line endings.
    fn changed(&self, cx: &Context, folder: &Path, files: Vec<File>) -> Result<Vec<File>> {
        let mut changed = Vec::new();
        for file in files {
            let path = folder.join(&file.path);
            if let Some(found) = read(&cx.path(&path))? {
                if String::from_utf8_lossy(&found).lines().eq(file.text().lines()) {
                    continue;
                }
                if file.path != MAIN_FILE && !is_generated(&found) && !self.force {
                    return Err(in_the_way(&path));
                }
            }
            changed.push(file);
        }
        Ok(changed)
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

/// References that an earlier run generated, for groups that are gone.
fn obsolete(folder: &Path, current: &[File]) -> Vec<String> {
    let names = names_in(&folder.join("references"));
    let paths = names.iter().map(|name| format!("references/{name}"));
    paths
        .filter(|path| !current.iter().any(|file| file.path == *path))
        .filter(|path| std::fs::read(folder.join(path)).is_ok_and(|it| is_generated(&it)))
        .collect()
}

fn in_the_way(path: &Path) -> Error {
    Error::api("already_exists", format!("{} exists; nothing was changed", path.display()))
        .hint("Pass --force to replace it")
}
