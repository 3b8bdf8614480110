//! `skills gen`, which keeps the copy in the author's repository current.

use std::path::{Path, PathBuf};

use agent_cli_codegen::render::File;
use agent_cli_codegen::render::skill::{self, GENERATED, splice, valid_name};
use serde_json::{Value, json};

use crate::files::{self, Access};
use crate::manifest::Effect;
use crate::skills::MAIN_FILE;
use crate::{Context, Error, Result, Run, command, model};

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
        let shown = Path::new(&self.dir).join(&name);
        let folder = cx.path(&shown);
        let manifest = cx.manifest()?;
        let generated = skill::generate(&manifest).map_err(Error::contract)?;

        let main = shown.join(MAIN_FILE);
        let text = match (read(&folder.join(MAIN_FILE))?, self.init) {
            (Some(_), true) if !self.force => return Err(in_the_way(&main)),
            (_, true) => skill::starter(&manifest, &name).map_err(Error::contract)?,
            (Some(text), false) => text,
            (None, false) => {
                let subtype = if self.check { "out_of_date" } else { "missing_config" };
                return Err(Error::config(subtype, format!("There is no {}", main.display()))
                    .hint("Pass --init to start one"));
            }
        };
        let text = splice(&text, &generated.block).map_err(|cause| {
            Error::config(
                "invalid_config",
                format!("In {}, {cause}; nothing was changed", main.display()),
            )
        })?;

        let removed = obsolete(&folder, &generated.references);
        let mut changed = Vec::new();
        for file in [File::new(MAIN_FILE, text)].into_iter().chain(generated.references) {
            match read(&folder.join(&file.path))? {
                Some(found) if found.lines().eq(file.text().lines()) => {}
                Some(found)
                    if file.path != MAIN_FILE && !found.starts_with(GENERATED) && !self.force =>
                {
                    return Err(in_the_way(&shown.join(&file.path)));
                }
                _ => changed.push(file),
            }
        }
        let written: Vec<_> = changed.iter().map(|file| file.path.clone()).collect();
        if self.check && written.len() + removed.len() > 0 {
            let message = format!(
                "{} is out of date: {}",
                shown.display(),
                [written, removed].concat().join(", ")
            );
            return Err(
                Error::config("out_of_date", message).hint("Run the same command without --check")
            );
        }
        if !cx.is_dry_run() {
            changed.iter().try_for_each(|it| {
                files::replace(&folder.join(&it.path), &it.content, Access::Usual)
            })?;
            let mut stale = removed.iter().map(|path| folder.join(path));
            stale.try_for_each(|path| {
                std::fs::remove_file(&path).map_err(|cause| Error::io("remove", path, cause))
            })?;
        }
        Ok(Report { path: shown.to_string_lossy().into_owned(), written, removed })
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.run(cx).await?))
    }

    fn effect(&self) -> Effect {
        if self.check { Effect::Read } else { Effect::Write }
    }
}

/// Undecoded, so that every byte outside the markers can be written back.
fn read(path: &Path) -> Result<Option<String>> {
    match std::fs::read_to_string(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(|cause| Error::io("read", path, cause)),
    }
}

/// References that an earlier run generated, for groups that are gone.
fn obsolete(folder: &Path, current: &[File]) -> Vec<String> {
    let entries = folder.join("references").read_dir().into_iter().flatten().flatten();
    let is_generated =
        |path: PathBuf| std::fs::read(path).is_ok_and(|it| it.starts_with(GENERATED.as_bytes()));
    let paths = entries
        .filter(|it| is_generated(it.path()))
        .map(|it| format!("references/{}", it.file_name().display()));
    let mut paths: Vec<_> =
        paths.filter(|path| !current.iter().any(|file| file.path == *path)).collect();
    paths.sort();
    paths
}

fn in_the_way(path: &Path) -> Error {
    Error::api("already_exists", format!("{} exists; nothing was changed", path.display()))
        .hint("Pass --force to replace it")
}
