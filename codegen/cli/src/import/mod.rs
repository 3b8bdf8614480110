//! `import`: refreshes a project's catalog, and touches nothing that its author wrote.

mod convert;

use std::path::Path;

use agent_cli_codegen::Catalog;
use agent_cli_codegen::import::Changes;
use agent_cli_codegen::manifest::{Effect, Manifest};
use agent_cli_sdk::prelude::*;

use crate::document::{Findings, Job, Location, describe};
use crate::project::{self, CATALOG, SETTINGS};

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
        let report = self.report(cx).await?;
        let is_stale = !report.written.is_empty();
        Ok(if is_stale {
            Reply::new(report).next("cargo run -- skills gen").next("cargo test")
        } else {
            Reply::new(report)
        })
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        Ok(json!(self.report(cx).await?))
    }

    fn effect(&self) -> Effect {
        if self.check { Effect::Read } else { Effect::Write }
    }
}

impl Import {
    async fn report(&self, cx: &Context) -> Result<Report> {
        if self.rust == self.operation.is_empty()
            || (self.rust && (self.check || self.from.is_some()))
        {
            return Err(Error::validation(
                "invalid_argument",
                "--rust goes with the commands to convert, and with nothing else",
            )
            .hint("To import from another place, pass --from DOC"));
        }
        let folder = project::find(&cx.path(self.dir.as_deref().unwrap_or("")))?;
        let old_text = folder
            .join(CATALOG)
            .exists()
            .then(|| project::read(cx, &folder.join(CATALOG)))
            .transpose()?;
        let previous =
            old_text.clone().map(|text| Catalog::new(text).manifest()).transpose().map_err(
                |cause| {
                    Error::config("invalid_config", format!("Cannot use {CATALOG}: {cause}"))
                        .hint("Restore it, or delete it and import again")
                },
            )?;
        let previous = previous.unwrap_or_else(|| Manifest::new("api", "0"));
        let (mut report, files) = if self.rust {
            (Report::default(), convert::files(cx, &folder, &previous, &self.operation)?)
        } else {
            self.refresh(cx, &folder, &previous, old_text.as_deref()).await?
        };
        if self.check && !files.is_empty() {
            return Err(Error::config("out_of_date", format!("{CATALOG} is out of date"))
                .details(json!(report))
                .hint("cargo agent-cli import"));
        }
        for (path, text) in files {
            cx.write_file(folder.join(&path), text)?;
            report.written.push(path);
        }
        Ok(report)
    }

    /// Also returns the files that have changed, with their new text.
    async fn refresh(
        &self,
        cx: &Context,
        folder: &Path,
        previous: &Manifest,
        old_text: Option<&str>,
    ) -> Result<(Report, Vec<(String, String)>)> {
        let settings_text = project::read(cx, &folder.join(SETTINGS))?;
        let settings = project::parse_settings(&settings_text, &folder.join(SETTINGS))?;
        let given = self.from.as_ref().map(|text| Location::new(text, &cx.path("")));
        let location = given
            .or_else(|| Some(Location::new(settings.document.as_ref()?, folder)))
            .ok_or_else(|| {
            Error::config("missing_config", format!("{SETTINGS} names no `document`"))
                .hint("Pass --from DOC")
        })?;
        let job = Job {
            name: &previous.name,
            location: &location,
            settings: &settings,
            project: folder,
            previous: Some(previous),
        };
        let import = job.import(cx).await?;

        let catalog = Catalog::from(&import.manifest);
        let mut files = Vec::new();
        if old_text.is_none_or(|old| !old.lines().eq(catalog.as_str().lines())) {
            files.push((CATALOG.to_owned(), catalog.as_str().to_owned()));
        }
        if self.from.is_some() && settings.document != Some(location.seen_from(folder)) {
            let mut document: toml_edit::DocumentMut =
                settings_text.parse().map_err(|it| Error::config("invalid_config", it))?;
            document["document"] = toml_edit::value(location.seen_from(folder));
            files.push((SETTINGS.to_owned(), document.to_string()));
        }
        // Both sides as they are stored.
        let stored = catalog.manifest().map_err(|cause| Error::internal("unknown", cause))?;
        let Changes { added, removed, broken, changed } = Changes::between(previous, &stored);
        let broken =
            broken.iter().map(|it| json!({"command": it.name, "reason": it.reason})).collect();
        Ok((
            Report {
                written: Vec::new(),
                added,
                removed,
                broken,
                changed,
                findings: Some((&import).into()),
            },
            files,
        ))
    }
}
