//! `mcp install` and `mcp uninstall`: this server's entry in a client's own file.

use std::io::ErrorKind;
use std::path::PathBuf;

use serde_json::Value;

use super::config::{Client, server};
use super::json_file::JsonFile;
use super::toml_file::TomlFile;
use crate::base::files::{self, Access};
use crate::base::json::to_value;
use crate::base::{Error, Result};
use crate::call::{Context, Run};
use crate::{command, model};

const BOM: &str = "\u{feff}";

/// Add this server to an MCP client's configuration.
///
/// The rest of that file stays as it is.
#[command(effect = "write", local, example = "--client cursor")]
pub(super) struct Install {
    /// The client.
    #[arg(positional, default = "claude")]
    client: Client,
    /// Replace an entry of this name that says something else.
    replace: bool,
}

/// Remove this server from an MCP client's configuration.
#[command(effect = "write", local)]
pub(super) struct Uninstall {
    /// The client.
    #[arg(positional, default = "claude")]
    client: Client,
}

#[model]
#[schemars(rename = "McpInstallation")]
pub(super) struct Report {
    /// The client's file.
    file: String,
    change: Change,
}

#[model]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "McpChange")]
enum Change {
    Added,
    Replaced,
    Removed,
    Unchanged,
}

impl Run for Install {
    type Output = Report;

    async fn run(self, cx: &Context) -> Result<Report> {
        self.edit(cx)?.save()
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        let mut preview = to_value(self.edit(cx)?.report())?;
        preview["entry"] = server(cx, self.client)?;
        Ok(preview)
    }
}

impl Run for Uninstall {
    type Output = Report;

    async fn run(self, cx: &Context) -> Result<Report> {
        self.edit(cx)?.save()
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        to_value(self.edit(cx)?.report())
    }
}

impl Install {
    fn edit(&self, cx: &Context) -> Result<Edit> {
        let server = server(cx, self.client)?;
        let mut edit = Edit::open(cx, self.client)?;
        match edit.entry()? {
            None => edit.add(&server, Change::Added)?,
            Some(entry) if entry == server || (!self.replace && includes(&entry, &server)) => {}
            Some(_) if self.replace => {
                edit.remove()?;
                edit.add(&server, Change::Replaced)?;
            }
            // It may hold the user's own token, or a `--read-only` that would be lost.
            Some(_) => {
                let error = edit.refusal(&format!("has another entry for `{}`", cx.name()));
                return Err(error.hint("Pass --replace to put this one in its place"));
            }
        }
        Ok(edit)
    }
}

impl Uninstall {
    fn edit(&self, cx: &Context) -> Result<Edit> {
        let mut edit = Edit::open(cx, self.client)?;
        if edit.entry()?.is_some() {
            edit.remove()?;
        }
        Ok(edit)
    }
}

/// Whether `entry` says all that `wanted` does. The user may have added to it.
fn includes(entry: &Value, wanted: &Value) -> bool {
    match wanted.as_object() {
        Some(fields) => fields.iter().all(|(key, value)| includes(&entry[key], value)),
        None => entry == wanted,
    }
}

/// The format of a client's file, whose `section` holds servers by name. An error is the rest of
/// a sentence about the file.
pub(super) trait Syntax: Sync {
    fn find(&self, text: &str, section: &str, name: &str) -> Result<Option<Value>, String>;
    fn add(&self, text: &str, section: &str, name: &str, server: &Value) -> Result<String, String>;
    fn remove(&self, text: &str, section: &str, name: &str) -> Result<String, String>;
}

/// The line end that `text` uses.
pub(super) fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// A client's file as it is to be. Each change is read back before it counts.
struct Edit {
    path: PathBuf,
    syntax: &'static dyn Syntax,
    section: &'static str,
    name: String,
    has_bom: bool,
    text: String,
    change: Change,
}

impl Edit {
    fn open(cx: &Context, client: Client) -> Result<Self> {
        let path = path_of(cx, client)?;
        // Not decoded, since it must be written back in the same bytes.
        let text = match std::fs::read_to_string(&path) {
            Ok(text) => text,
            Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
            Err(cause) => return Err(Error::io("read", &path, cause)),
        };
        Ok(Self {
            path,
            syntax: if client == Client::Codex { &TomlFile } else { &JsonFile },
            section: client.section(),
            name: cx.name().to_owned(),
            has_bom: text.starts_with(BOM),
            text: text.strip_prefix(BOM).unwrap_or(&text).to_owned(),
            change: Change::Unchanged,
        })
    }

    fn entry(&self) -> Result<Option<Value>> {
        self.syntax.find(&self.text, self.section, &self.name).map_err(|it| self.refusal(&it))
    }

    fn add(&mut self, server: &Value, change: Change) -> Result<()> {
        let text = self.syntax.add(&self.text, self.section, &self.name, server);
        self.accept(text, Some(server), change)
    }

    fn remove(&mut self) -> Result<()> {
        let text = self.syntax.remove(&self.text, self.section, &self.name);
        self.accept(text, None, Change::Removed)
    }

    fn accept(
        &mut self,
        text: Result<String, String>,
        entry: Option<&Value>,
        change: Change,
    ) -> Result<()> {
        self.text = text.map_err(|complaint| self.refusal(&complaint))?;
        self.change = change;
        if self.entry().is_ok_and(|found| found.as_ref() == entry) {
            return Ok(());
        }
        Err(self.refusal("is laid out in a way that only an edit by hand can keep"))
    }

    fn refusal(&self, complaint: &str) -> Error {
        let message = format!("{} {complaint}; nothing was changed", self.path.display());
        Error::config("invalid_config", message)
    }

    fn report(&self) -> Report {
        Report { file: self.path.display().to_string(), change: self.change }
    }

    fn save(self) -> Result<Report> {
        if self.change != Change::Unchanged {
            let content = [if self.has_bom { BOM } else { "" }, &self.text].concat();
            files::replace(&self.path, content.as_bytes(), Access::Usual)?;
        }
        Ok(self.report())
    }
}

fn path_of(cx: &Context, client: Client) -> Result<PathBuf> {
    let home =
        || cx.home_dir().ok_or_else(|| Error::config("missing_config", "There is no home folder"));
    // A client does not read this CLI's env file.
    let folder = |variable: &str, usual: &str| match cx.host().exported(variable) {
        Some(folder) if !folder.is_empty() => Ok(cx.path(folder)),
        _ => home().map(|home| home.join(usual)),
    };
    Ok(match client {
        Client::Claude | Client::Vscode => cx.path(client.file()),
        Client::Cursor => home()?.join(".cursor").join("mcp.json"),
        Client::Codex => folder("CODEX_HOME", ".codex")?.join("config.toml"),
        Client::ClaudeDesktop => {
            let applications = if cfg!(windows) {
                folder("APPDATA", "AppData/Roaming")?
            } else if cfg!(target_os = "macos") {
                home()?.join("Library/Application Support")
            } else {
                folder("XDG_CONFIG_HOME", ".config")?
            };
            applications.join("Claude").join(client.file())
        }
    })
}
