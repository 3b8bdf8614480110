//! `codegen`: writes what is rendered from the manifest, and touches only what it wrote before.

use std::path::Path;

use agent_cli_codegen::render::{self, File, clictl};
use serde_json::{Value, json};

use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::ext::skills::record::{Record, hash_on_disk};
use crate::ext::skills::remove_files;
use crate::manifest::{Effect, Manifest};
use crate::{command, model};

#[model]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Lang {
    TypeScript,
    Python,
    Clictl,
    Treg,
    Manifest,
}

#[model]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Protocol {
    /// clictl starts this CLI's MCP server, or calls the one at --url.
    Mcp,
    /// clictl calls the API itself, for reads only.
    Http,
    /// clictl installs the skill from --repo.
    Skill,
}

/// Generate an SDK, a spec or the manifest.
#[command(local, example = "--lang typescript --out sdk")]
pub(super) struct Codegen {
    /// What to generate.
    lang: Lang,
    /// The folder to write; by default generated/LANG.
    out: Option<String>,
    /// Write nothing, and exit 3 if the folder is out of date.
    check: bool,
    /// Overwrite files that were edited, or that something else wrote.
    force: bool,
    /// For clictl: how it reaches the API.
    protocol: Option<Protocol>,
    /// For clictl: the URL of a running MCP endpoint.
    url: Option<String>,
    /// For clictl: the repository that holds the skill, as OWNER/NAME.
    repo: Option<String>,
}

#[model]
#[derive(Default)]
pub(super) struct Report {
    out: String,
    written: Vec<String>,
    removed: Vec<String>,
    unchanged: usize,
    /// The commands that clictl's http protocol cannot express, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<Value>,
}

impl Run for Codegen {
    type Output = Report;

    async fn run(self, cx: &Context) -> Result<Report> {
        let manifest = cx.manifest()?;
        let files = self.render(cx, &manifest)?;
        let lang = agent_cli_codegen::text::plain(&json!(self.lang)).into_owned();
        let mut report = Report {
            out: self.out.clone().unwrap_or_else(|| format!("generated/{lang}")),
            ..Report::default()
        };
        if self.protocol == Some(Protocol::Http) {
            let entry = |(command, reason)| json!({"command": command, "reason": reason});
            report.left_out = clictl::left_out(&manifest).into_iter().map(entry).collect();
        }
        let folder = cx.path(&report.out);
        let record_path = folder.join(format!(".agent-cli-{}-{lang}.json", cx.name()));
        let old = Record::load(&record_path, cx.name()).unwrap_or_default();
        let new = Record::of(cx.name(), &files);
        let foreign = compare(&folder, &old, &new, &mut report)?;

        if self.check && report.written.len() + report.removed.len() > 0 {
            let stale = [report.written, report.removed].concat().join(", ");
            let error =
                Error::config("out_of_date", format!("{} is out of date: {stale}", report.out));
            return Err(error.hint("Run the same command without --check"));
        }
        if !foreign.is_empty() && !self.force {
            let message = format!(
                "In {}, something else wrote or edited {}; nothing was changed",
                report.out,
                foreign.join(", ")
            );
            return Err(
                Error::api("already_exists", message).hint("Choose another --out, or pass --force")
            );
        }
        if !self.check && !cx.is_dry_run() {
            for file in files.iter().filter(|file| report.written.contains(&file.path)) {
                cx.write_file(Path::new(&report.out).join(&file.path), &file.content)?;
            }
            remove_files(&folder, &report.removed)?;
            if old != new {
                new.save(&record_path)?;
            }
        }
        Ok(report)
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.run(cx).await?))
    }

    fn effect(&self) -> Effect {
        if self.check { Effect::Read } else { Effect::Write }
    }
}

impl Codegen {
    fn render(&self, cx: &Context, manifest: &Manifest) -> Result<Vec<File>> {
        let misplaced = |flag: &str, needs: &str| {
            Err(Error::invalid(format!("{flag} goes with {needs}")).param(flag))
        };
        let rendered = match (self.lang, self.protocol, &self.url, &self.repo) {
            (Lang::TypeScript, None, None, None) => render::typescript(manifest),
            (Lang::Python, None, None, None) => render::python(manifest),
            (Lang::Treg, None, None, None) => render::treg(manifest),
            (Lang::Manifest, None, None, None) => render::manifest(manifest),
            (Lang::Clictl, None | Some(Protocol::Mcp), None, None) => {
                clictl::spec(manifest, clictl::Protocol::Stdio)
            }
            (Lang::Clictl, None | Some(Protocol::Mcp), Some(url), None) => {
                crate::transport::parse_address(url).map_err(|it| {
                    Error::invalid(format!("--url is invalid: {it}")).param("--url")
                })?;
                clictl::spec(manifest, clictl::Protocol::Endpoint(url))
            }
            (Lang::Clictl, Some(Protocol::Http), None, None) => {
                clictl::spec(manifest, clictl::Protocol::Http)
            }
            (Lang::Clictl, Some(Protocol::Skill), None, repo) => {
                return skill_spec(cx, manifest, repo.as_deref());
            }
            (_, _, Some(_), _) => return misplaced("--url", "--lang clictl and its mcp protocol"),
            (_, _, _, Some(_)) => return misplaced("--repo", "--lang clictl --protocol skill"),
            _ => return misplaced("--protocol", "--lang clictl"),
        };
        rendered.map_err(|cause| Error::config("invalid_config", cause))
    }
}

fn skill_spec(cx: &Context, manifest: &Manifest, repo: Option<&str>) -> Result<Vec<File>> {
    let on_github = || {
        cx.app()
            .repository
            .strip_prefix("https://github.com/")
            .map(|it| it.trim_end_matches('/').trim_end_matches(".git"))
    };
    let repo = repo.or_else(on_github).ok_or_else(|| {
        Error::validation(
            "missing_required",
            "--repo is required, as Cargo.toml names no repository on GitHub",
        )
        .param("--repo")
    })?;
    let skill = super::skills::choose(cx, cx.app().bundle.render(manifest)?, None)?;
    let protocol = clictl::Protocol::Skill {
        repo,
        path: &format!("skills/{}", skill.name),
        files: &skill.files,
    };
    clictl::spec(manifest, protocol).map_err(Error::contract)
}

/// Fills in what would be written and removed. Returns the files that are in the way.
fn compare(folder: &Path, old: &Record, new: &Record, report: &mut Report) -> Result<Vec<String>> {
    let mut foreign = Vec::new();
    for (path, wanted) in &new.files {
        let found = hash_on_disk(&folder.join(path))?;
        if found.as_ref() == Some(wanted) {
            report.unchanged += 1;
            continue;
        }
        if found.is_some() && found.as_ref() != old.files.get(path) {
            foreign.push(path.clone());
        }
        report.written.push(path.clone());
    }
    for (path, recorded) in old.files.iter().filter(|(path, _)| !new.files.contains_key(*path)) {
        if hash_on_disk(&folder.join(path))?.as_ref() == Some(recorded) {
            report.removed.push(path.clone());
        }
    }
    Ok(foreign)
}
