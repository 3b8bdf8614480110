//! `codegen`: writes what is rendered from the manifest, and touches only what it wrote before.

mod against;
mod binaries;

use std::path::Path;

use agent_cli_codegen::render::{self, Binaries, File, clictl};
use serde_json::{Value, json};

use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::ext::file_changes::FileChanges;
use crate::ext::skills::Bundle;
use crate::ext::skills::record::Record;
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
    Markdown,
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

/// Generate an SDK, reference pages, a spec or the manifest.
#[command(local, render = against::show, example = "--lang typescript --out sdk")]
pub(super) struct Codegen {
    /// What to generate.
    lang: Lang,
    /// The folder to write; by default generated/LANG.
    out: Option<String>,
    /// Write nothing, and exit 3 if the folder is out of date.
    check: bool,
    /// Overwrite files that were edited, or that something else wrote.
    force: bool,
    /// For an SDK: pack this binary too, so that one install gives the command and the SDK.
    with_binary: bool,
    /// With --with-binary: another platform's binary, as TARGET=PATH with a Rust target.
    binary: Vec<String>,
    /// For clictl: how it reaches the API.
    protocol: Option<Protocol>,
    /// For clictl: the URL of a running MCP endpoint.
    url: Option<String>,
    /// For clictl: the repository that holds the skill, as OWNER/NAME.
    repo: Option<String>,
    /// For manifest: say what has changed since this earlier one, and exit 3 if a caller would
    /// break. No manifest is written.
    against: Option<String>,
    /// Write those changes to this file, as release notes in Markdown.
    #[arg(requires = "against")]
    notes: Option<String>,
    /// Let a break pass if the version number announces it.
    #[arg(requires = "against")]
    semver: bool,
}

#[model]
#[derive(Default)]
#[schemars(rename = "GeneratedCode")]
pub(super) struct Report {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    out: String,
    written: Vec<String>,
    removed: Vec<String>,
    unchanged: usize,
    /// The commands that clictl's http protocol cannot express, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<Value>,
    /// What --against has found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    changes: Option<Value>,
}

impl Run for Codegen {
    type Output = Report;

    async fn run(self, cx: &Context) -> Result<Report> {
        let manifest = cx.manifest()?;
        let files = self.render(cx, &manifest)?;
        if let Some(old) = &self.against {
            return self.compare(cx, old, &files);
        }
        let lang = agent_cli_codegen::text::plain(&json!(self.lang)).into_owned();
        let out = self.out.clone().unwrap_or_else(|| format!("generated/{lang}"));
        let file_count = files.len();

        let record_path = cx.path(&out).join(format!(".agent-cli-{}-{lang}.json", cx.name()));
        let old_record = Record::load(&record_path, cx.name()).unwrap_or_default();
        let new_record = Record::of(cx.name(), &files);
        let changes = plan(cx, &out, files, &old_record)?;

        if self.check {
            changes.require_up_to_date(Path::new(&out))?;
        } else {
            if !self.force && !changes.foreign().is_empty() {
                let paths = changes.foreign().join(", ");
                let message = format!(
                    "In {out}, something else wrote or edited {paths}; nothing was changed"
                );
                return Err(Error::api("already_exists", message)
                    .hint("Choose another --out, or pass --force"));
            }
            changes.apply(cx)?;
            if new_record != old_record && !cx.is_dry_run() {
                new_record.save(&record_path)?;
            }
        }
        let written = changes.written();
        Ok(Report {
            out,
            unchanged: file_count - written.len(),
            written,
            removed: changes.removed(),
            left_out: self.left_out(&manifest),
            changes: None,
        })
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.run(cx).await?))
    }

    fn effect(&self) -> Effect {
        let only_compares = self.against.is_some() && self.notes.is_none();
        if self.check || only_compares { Effect::Read } else { Effect::Write }
    }
}

impl Codegen {
    fn left_out(&self, manifest: &Manifest) -> Vec<Value> {
        if self.protocol != Some(Protocol::Http) {
            return Vec::new();
        }
        let entry = |(command, reason)| json!({"command": command, "reason": reason});
        clictl::left_out(manifest).into_iter().map(entry).collect()
    }

    fn render(&self, cx: &Context, manifest: &Manifest) -> Result<Vec<File>> {
        let misplaced = |flag: &str, needs: &str| {
            Err(Error::invalid(format!("{flag} goes with {needs}")).param(flag))
        };
        if self.with_binary && !matches!(self.lang, Lang::TypeScript | Lang::Python) {
            return misplaced("--with-binary", "--lang typescript or python");
        }
        if !self.with_binary && !self.binary.is_empty() {
            return misplaced("--binary", "--with-binary");
        }
        let binaries =
            if self.with_binary { binaries::read(cx, &self.binary)? } else { Binaries::default() };
        let rendered = match (self.lang, self.protocol, &self.url, &self.repo) {
            (Lang::TypeScript, None, None, None) => {
                render::typescript_with_binaries(manifest, binaries)
            }
            (Lang::Python, None, None, None) => render::python_with_binaries(manifest, binaries),
            (Lang::Treg, None, None, None) => render::treg(manifest),
            (Lang::Manifest, None, None, None) => render::manifest(manifest),
            (Lang::Markdown, None, None, None) => render::markdown(manifest),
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
    let on_github = manifest.packages.github_repository();
    let repo = repo.or(on_github.as_deref()).ok_or_else(|| {
        Error::validation(
            "missing_required",
            "--repo is required, as Cargo.toml names no repository on GitHub",
        )
        .param("--repo")
    })?;
    let skill = super::skills::choose(cx, Bundle::of(cx.app()).render(manifest)?, None)?;
    let protocol = clictl::Protocol::Skill {
        repo,
        path: &format!("skills/{}", skill.name),
        files: &skill.files,
    };
    clictl::spec(manifest, protocol).map_err(Error::contract)
}

/// The changes that make `out` hold `files`. A file is ours if it is as `record` says we left it.
fn plan(cx: &Context, out: &str, mut files: Vec<File>, record: &Record) -> Result<FileChanges> {
    let mut changes = FileChanges::new(cx, out);
    files.sort_by(|left, right| left.path.cmp(&right.path));
    for path in record.files.keys() {
        if files.binary_search_by(|file| file.path.cmp(path)).is_err() {
            changes.remove(path, |on_disk| record.matches(path, on_disk));
        }
    }
    for file in files {
        let path = file.path.clone();
        changes.update(file, |on_disk| record.matches(&path, on_disk))?;
    }
    Ok(changes)
}
