//! `codegen --against`: the gate on changes that would break callers.

use std::fmt::Display;
use std::path::Path;

use agent_cli_codegen::changes::{self, ChangeKind};
use agent_cli_codegen::render::File;
use agent_cli_codegen::text::{one_line, plain, release_series, version_numbers};
use serde::Deserialize;
use serde_json::json;

use super::{Codegen, Lang, Report};
use crate::base::{Error, Limits, Result, files};
use crate::call::Context;
use crate::call::screen::Screen;
use crate::host::Caller;
use crate::manifest::{Command, FORMAT, Manifest};

/// The first line of the notes, by which a later run knows that it may replace them.
const NOTES_MARK: &str = "<!-- Written by codegen --against -->";

impl Codegen {
    /// Compares the manifest at `path` with this CLI's, which is the one file in `rendered`.
    pub(super) fn compare(&self, cx: &Context, path: &str, rendered: &[File]) -> Result<Report> {
        let (Lang::Manifest, [rendered]) = (self.lang, rendered) else {
            return Err(Error::bad_argument("--against", "goes with --lang manifest"));
        };
        if self.check || self.out.is_some() {
            let complaint = "writes no manifest, so it takes neither --out nor --check";
            return Err(Error::bad_argument("--against", complaint));
        }
        let mut old = read(cx, path, &rendered.path)?;
        // Storing a schema may simplify it, so this one is read back as the old one was.
        let mut new = serde_json::from_str(&rendered.text()).map_err(Error::contract)?;
        outline_builtins(cx, &mut old, &mut new);
        let report = changes::Report::between(&old, &new);

        if let Some(notes) = &self.notes {
            self.write_notes(cx, notes, &report)?;
        }
        if report.breaking && !(self.semver && announces_a_break(&old.version, &new.version)) {
            return Err(self.refusal(cx, &report));
        }
        let written = self.notes.iter().cloned().collect();
        Ok(Report { written, changes: Some(json!(report)), ..Report::default() })
    }

    fn write_notes(&self, cx: &Context, path: &str, report: &changes::Report) -> Result<()> {
        if path == "-" {
            return Err(Error::bad_argument("--notes", "must name a file"));
        }
        if !self.force {
            let on_disk = files::read(&cx.path(path)).map_err(|it| Error::io("read", path, it))?;
            if on_disk.is_some_and(|text| !text.is_empty() && !text.starts_with(NOTES_MARK)) {
                let message = format!("Something else wrote {path}; nothing was changed");
                return Err(Error::api("already_exists", message)
                    .hint("Choose another --notes, or pass --force"));
            }
        }
        cx.write_file(path, format!("{NOTES_MARK}\n\n{}", report.markdown()))
    }

    fn refusal(&self, cx: &Context, report: &changes::Report) -> Error {
        let changes::Report { from, to, .. } = report;
        let mut message = format!("{} {to} would break callers of {from}", cx.name());
        // A program has them all in `details`, which a person is not shown.
        if cx.caller() == Caller::Person {
            for change in report.of_kind(ChangeKind::Breaking) {
                let command = change.command.as_ref().map(|name| format!("{name}: "));
                message += &format!("\n{}{}", command.unwrap_or_default(), change.message);
            }
        }
        let hint = if announces_a_break(from, to) {
            "The version announces a break. If these are meant, pass --semver"
        } else if self.semver {
            "Undo these changes, or raise the first number of the version that is not 0"
        } else {
            "Undo these changes, or raise the first number of the version that is not 0 and pass --semver"
        };
        Error::config("breaking_change", message).details(json!(report)).hint(hint)
    }
}

/// The changes go one to a line, since a table would cut long ones.
pub(super) fn show(report: &Report, screen: &mut Screen) {
    let Some(found) = &report.changes else {
        screen.data(report);
        return;
    };
    let from = plain(&found["from"]);
    screen.line(if found["breaking"] == true {
        format!("This release breaks callers of {from}, as its version announces.")
    } else {
        format!("No caller of {from} would break.")
    });
    for change in found["changes"].as_array().into_iter().flatten() {
        let command =
            change["command"].as_str().map(|name| format!("{name}: ")).unwrap_or_default();
        let kind = plain(&change["kind"]);
        screen.line(format!("  {kind:10}  {command}{}", plain(&change["message"])));
    }
}

/// The manifest at `path`, or in the file `name` if that is a folder.
fn read(cx: &Context, path: &str, name: &str) -> Result<Manifest> {
    /// Read first, since the rest of a later format may not parse.
    #[derive(Deserialize)]
    #[serde(expecting = "an object")]
    struct Header {
        format: u32,
    }

    let in_folder = Path::new(path).join(name).display().to_string();
    let is_folder = path != "-" && cx.blocking(|| cx.path(path).is_dir());
    let path = if is_folder { &in_folder } else { path };
    let unusable = |cause: &dyn Display| {
        let written_by = cx.builtin("codegen").map(|it| format!("{it} --lang manifest"));
        let error =
            Error::invalid(format!("Cannot compare with {path}: {cause}")).param("--against");
        match written_by {
            Some(line) => {
                error.hint(format!("Pass the file that the earlier release wrote with `{line}`"))
            }
            None => error,
        }
    };
    let no_manifest = |cause: serde_json::Error| unusable(&format!("it is no manifest ({cause})"));

    // The manifest of a large API is far larger than any argument.
    let limits = Limits { input_bytes: Limits::default().response_bytes, ..Limits::default() };
    cx.allow_local_files()?;
    let text = cx.host().read_text(path, &limits).map_err(|cause| unusable(&cause))?;
    if text.trim().is_empty() {
        return Err(unusable(&"it is empty"));
    }
    let Header { format } = serde_json::from_str(&text).map_err(no_manifest)?;
    if format != FORMAT {
        return Err(unusable(&format!("it has format {format}, and this release reads {FORMAT}")));
    }
    let manifest: Manifest = serde_json::from_str(&text).map_err(no_manifest)?;
    if manifest.name != cx.name() {
        let owner = one_line(&manifest.name);
        return Err(unusable(&format!("it is the manifest of {owner}, not of {}", cx.name())));
    }
    // Every manifest that a CLI wrote has at least this command.
    if manifest.commands.is_empty() {
        return Err(unusable(&"it has no commands"));
    }
    Ok(manifest)
}

/// Leaves only what the author decides of each built-in that both have: its words, and where it can
/// be called. The rest is the framework's, whose upgrade alone must be no break.
fn outline_builtins(cx: &Context, old: &mut Manifest, new: &mut Manifest) {
    let registry = &cx.app().registry;
    for now in &mut new.commands {
        if !now.any_endpoint && !registry.is_from_framework(&now.name) {
            continue;
        }
        let is_it =
            |it: &&mut Command| it.name == now.name && it.local == now.local && it.route.is_none();
        let Some(before) = old.commands.iter_mut().find(is_it) else { continue };
        for command in [before, now] {
            let whole = std::mem::take(command);
            command.name = whole.name;
            command.aliases = whole.aliases;
            command.local = whole.local;
            command.hidden = whole.hidden;
            command.surfaces = whole.surfaces;
        }
    }
}

/// By Cargo's rule. A series may also break until its first release, as from `2.0.0-rc.1`.
fn announces_a_break(old: &str, new: &str) -> bool {
    let (before, now) = (version_numbers(old), version_numbers(new));
    if before.is_empty() {
        return false;
    }
    let series = release_series(&before);
    if now.starts_with(series) {
        let is_pre_release = old.split('+').next().is_some_and(|it| it.contains('-'));
        let opens_series = before[series.len()..].iter().all(|number| *number == 0);
        return is_pre_release && opens_series && now == before && old != new;
    }
    now > before
}
