//! Reads an API description from a file or a URL, and imports it.

use std::path::{Component, Path, PathBuf};

use agent_cli_codegen::Catalog;
use agent_cli_codegen::import::{Import, Importer, Settings};
use agent_cli_codegen::manifest::Manifest;
use agent_cli_sdk::prelude::*;

/// Where a document is.
pub enum Location {
    File(PathBuf),
    Url(String),
}

impl Location {
    /// A relative path starts at `folder`.
    pub fn new(text: &str, folder: &Path) -> Self {
        let is_url = text.starts_with("https://") || text.starts_with("http://");
        if is_url { Self::Url(text.to_owned()) } else { Self::File(folder.join(text)) }
    }

    /// How the settings file in `project` names it.
    pub fn seen_from(&self, project: &Path) -> String {
        match self {
            Self::Url(url) => url.clone(),
            Self::File(path) => {
                let [path, project] = [path.as_path(), project].map(real);
                pathdiff::diff_paths(&path, project)
                    .unwrap_or(path)
                    .to_string_lossy()
                    .replace('\\', "/")
            }
        }
    }
}

/// Without links, also for a folder that is still to be made.
pub fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = path
        .ancestors()
        .find_map(|base| Some(dunce::canonicalize(base).ok()?.join(path.strip_prefix(base).ok()?)));
    resolved.map_or(path, |it| it.components().collect())
}

pub struct Job<'a> {
    pub name: &'a str,
    pub location: &'a Location,
    /// For fetching it, each as `Name: value`.
    pub headers: &'a [String],
    pub settings: &'a Settings,
    /// What the settings' paths start from.
    pub project: &'a Path,
    pub previous: Option<&'a Manifest>,
}

impl Job<'_> {
    pub async fn import(&self, cx: &Context) -> Result<Import> {
        let (shown, text) = match self.location {
            Location::File(path) => {
                (path.display().to_string(), cx.read_text(&path.to_string_lossy())?)
            }
            Location::Url(url) => {
                let shown = url.split('?').next().unwrap_or(url).to_owned();
                let bytes = crate::fetch::document(cx, url, &shown, self.headers).await?;
                let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
                if is_malformed {
                    return Err(invalid(&shown, format!("it is not valid {}", encoding.name())));
                }
                (shown, text.into_owned())
            }
        };
        let read = |reference: &str| self.read_referred(cx, reference);
        let read_overlay = |path: &str| {
            cx.read_text(&self.project.join(path).to_string_lossy()).map_err(|it| it.to_string())
        };
        let mut importer = Importer::new(self.name, self.settings).overlays(&read_overlay);
        if let Some(previous) = self.previous {
            importer = importer.previous(previous);
        }
        let importer = match self.location {
            Location::File(_) => importer.files(&read),
            Location::Url(url) => importer.url(url),
        };
        let import = importer.import(&text).map_err(|cause| invalid(&shown, cause))?;
        if import.manifest.commands.is_empty() {
            let reasons: String = import
                .skipped
                .iter()
                .take(3)
                .map(|it| format!("; {}: {}", it.name, it.reason))
                .collect();
            return Err(invalid(&shown, format!("it yields no command{reasons}")));
        }
        check_examples(&import.manifest).map_err(|cause| invalid(&shown, cause))?;
        Ok(import)
    }

    /// A document may refer only to other visible JSON and YAML files under its own folder.
    fn read_referred(&self, cx: &Context, reference: &str) -> Result<String, String> {
        let Location::File(document) = self.location else {
            return Err("the document is not local".to_owned());
        };
        let folder = real(document).parent().map(Path::to_owned).unwrap_or_default();
        let root = self
            .settings
            .root
            .as_ref()
            .map_or_else(|| folder.clone(), |root| real(&self.project.join(root)));
        let path =
            dunce::canonicalize(folder.join(reference)).map_err(|cause| cause.to_string())?;
        let inside = path.strip_prefix(&root).map_err(
            |_| "it is outside the document's folder; `root` in the settings can widen that",
        )?;
        let is_visible = |part| matches!(part, Component::Normal(name) if !name.to_string_lossy().starts_with('.'));
        let is_description = path.extension().is_some_and(|it| {
            ["json", "yaml", "yml"].iter().any(|known| it.eq_ignore_ascii_case(known))
        });
        if !inside.components().all(is_visible) || !is_description || !path.is_file() {
            return Err("it is hidden, or is not a JSON or YAML file".to_owned());
        }
        cx.read_text(&path.to_string_lossy()).map_err(|error| error.to_string())
    }
}

/// Only the CLI's own parser can tell whether the settings' examples work.
fn check_examples(manifest: &Manifest) -> Result<(), String> {
    if manifest.commands.iter().all(|command| command.examples.is_empty()) {
        return Ok(());
    }
    let mut part = manifest.clone();
    part.commands.retain(|command| !command.examples.is_empty());
    let cli = Cli::new(&part.name, "0").imported(Catalog::from(&part).as_str().to_owned());
    cli.check().map_err(|mistakes| format!("the settings' `examples` fail on {mistakes}"))
}

fn invalid(document: &str, cause: impl std::fmt::Display) -> Error {
    Error::validation("invalid_argument", format!("Cannot import {document}: {cause}"))
}
