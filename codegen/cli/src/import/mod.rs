//! `import`: refreshes a project's catalog, and touches nothing that its author wrote.

mod convert;

use std::path::Path;

use agent_cli_codegen::Catalog;
use agent_cli_codegen::import::Changes;
use agent_cli_codegen::manifest::{Effect, Manifest};
use agent_cli_codegen::render::File;
use agent_cli_sdk::__private::FileChanges;
use agent_cli_sdk::prelude::*;

use crate::document::{Job, Location};
use crate::project::{self, CATALOG, SETTINGS};
use crate::report::{Findings, describe};

/// Import the project's API description again.
///
/// The settings in agent-cli.toml, the names of commands, and all hand-written code are kept.
#[command(local, text = describe, example = "--rust 'issues create'")]
pub struct Import {
    /// With --rust: commands to convert, by name, operation ID or "METHOD /path".
    #[arg(positional)]
    operation: Vec<String>,
    /// Turn those commands into #[command] structs, for editing.
    rust: bool,
    /// Import from this path or URL, from now on.
    from: Option<String>,
    /// A header for fetching the document, as 'Name: value'. AGENT_CLI_DOCUMENT_HEADER keeps it
    /// off the command line.
    #[arg(sensitive)]
    document_header: Vec<String>,
    /// Write nothing, and exit 3 if the catalog is out of date.
    check: bool,
    /// The project, if it is not the one around the working folder.
    dir: Option<String>,
}

#[model]
#[derive(Default)]
pub struct Report {
    written: Vec<String>,
    added: Vec<String>,
    removed: Vec<String>,
    /// Commands on which a call that used to work may now fail, and why.
    broken: Vec<Value>,
    changed: Vec<String>,
    #[serde(flatten)]
    findings: Option<Findings>,
}

impl Run for Import {
    type Output = Reply<Report>;

    async fn run(self, cx: &Context) -> Result<Reply<Report>> {
        let report = self.execute(cx).await?;
        let has_written = !report.written.is_empty();
        Ok(if has_written {
            Reply::new(report).next("cargo run -- skills gen").next("cargo test")
        } else {
            Reply::new(report)
        })
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.execute(cx).await?))
    }

    fn effect(&self) -> Effect {
        if self.check { Effect::Read } else { Effect::Write }
    }
}

impl Import {
    async fn execute(&self, cx: &Context) -> Result<Report> {
        let is_valid = if self.rust {
            !self.operation.is_empty() && !self.check && self.from.is_none()
        } else {
            self.operation.is_empty()
        };
        if !is_valid {
            return Err(Error::validation(
                "invalid_argument",
                "--rust goes with the commands to convert, and with nothing else",
            )
            .hint("To import from another place, pass --from DOC"));
        }
        let folder = project::find(&cx.path(self.dir.as_deref().unwrap_or("")))?;
        let previous = previous_manifest(cx, &folder)?;
        let mut files = FileChanges::new(cx, &folder);
        let mut report = Report::default();
        if self.rust {
            convert::plan(cx, &folder, &previous, &self.operation, &mut files)?;
        } else {
            report = self.reimport(cx, &folder, &previous, &mut files).await?;
        }
        if let Some(path) = files.foreign().first() {
            return Err(Error::api(
                "already_exists",
                format!("{path} exists; nothing was changed"),
            ));
        }
        if self.check && !files.is_empty() {
            return Err(Error::config("out_of_date", format!("{CATALOG} is out of date"))
                .details(json!(report))
                .hint("cargo agent-cli import"));
        }
        files.apply(cx)?;
        report.written = files.written();
        Ok(report)
    }

    /// Imports the document, and adds the new catalog and settings to `files`.
    async fn reimport(
        &self,
        cx: &Context,
        folder: &Path,
        previous: &Manifest,
        files: &mut FileChanges,
    ) -> Result<Report> {
        let settings_text = project::read(cx, &folder.join(SETTINGS))?;
        let settings = project::parse_settings(&settings_text, &folder.join(SETTINGS))?;
        let location = if let Some(from) = &self.from {
            Location::new(from, &cx.path(""))
        } else if let Some(document) = &settings.document {
            Location::new(document, folder)
        } else {
            return Err(Error::config("missing_config", format!("{SETTINGS} names no `document`"))
                .hint("Pass --from DOC"));
        };
        let job = Job {
            name: &previous.name,
            location: &location,
            headers: &self.document_header,
            settings: &settings,
            project: folder,
            previous: Some(previous),
        };
        let import = job.import(cx).await?;

        let catalog = Catalog::from(&import.manifest);
        files.update(File::new(CATALOG, catalog.as_str()), |_| true)?;
        if self.from.is_some() && settings.document != Some(location.seen_from(folder)) {
            let mut document: toml_edit::DocumentMut =
                settings_text.parse().map_err(|it| Error::config("invalid_config", it))?;
            document["document"] = toml_edit::value(location.seen_from(folder));
            files.update(File::new(SETTINGS, document.to_string()), |_| true)?;
        }
        // `previous` came from a catalog, so the new manifest is read back from one too.
        let stored = catalog.manifest().map_err(|cause| Error::internal("unknown", cause))?;
        let Changes { added, removed, broken, changed } = Changes::between(previous, &stored);
        let broken =
            broken.iter().map(|it| json!({"command": it.name, "reason": it.reason})).collect();
        let findings = Some(Findings::from(&import));
        Ok(Report { written: Vec::new(), added, removed, broken, changed, findings })
    }
}

/// The manifest in the project's catalog, or an empty one if it has no catalog.
fn previous_manifest(cx: &Context, folder: &Path) -> Result<Manifest> {
    let path = folder.join(CATALOG);
    if !path.exists() {
        return Ok(Manifest::new("api", "0"));
    }
    Catalog::new(project::read(cx, &path)?).manifest().map_err(|cause| {
        Error::config("invalid_config", format!("Cannot use {CATALOG}: {cause}"))
            .hint("Restore it, or delete it and import again")
    })
}
