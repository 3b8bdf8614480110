//! Turns an API description into a manifest: Swagger 2.0, OpenAPI 3.0 to 3.2, or a clictl spec.
//!
//! A document is untrusted. Nothing here reads a file or a variable; other files come only through
//! [`Importer::files`] and [`Importer::overlays`].
//!
//! ```
//! use agent_cli_codegen::import::{Importer, Settings};
//!
//! let document = "
//! openapi: 3.1.0
//! paths:
//!   /pets/{id}:
//!     get:
//!       parameters: [{name: id, in: path}]
//! ";
//! let import = Importer::new("petshop", &Settings::default()).import(document)?;
//! assert_eq!(import.manifest.commands[0].name, "pets get");
//! # Ok::<(), agent_cli_codegen::Error>(())
//! ```

mod budget;
mod clictl;
mod foreign;
mod naming;
mod openapi;
mod overlay;
mod parse;
mod report;
mod rust;
mod settings;
mod terms;
mod words;

use serde_json::Value;
use url::Url;

pub use crate::changes::{Changes, Remark};
pub use report::Warning;
pub use rust::{RustCommand, to_rust};
pub use settings::{PagingRule, Settings, parse_auth};

use self::naming::{Candidates, Hidden, Previous};
use self::report::Findings;
use self::settings::{Proposals, Selection};
use crate::Error;
use crate::manifest::{Command, Manifest, Route};

/// The size of a document, with all the files that it refers to.
pub const MAX_DOCUMENT_BYTES: usize = 128 << 20;

/// How deep a document may nest. serde_json has the same limit.
const MAX_DEPTH: usize = 128;

type Files<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// What an import needs besides the document.
pub struct Importer<'a> {
    name: &'a str,
    settings: &'a Settings,
    previous: Option<&'a Manifest>,
    earlier_names: Previous<'a>,
    url: Option<&'a str>,
    files: Files<'a>,
    overlays: Files<'a>,
}

/// The result of an import.
#[derive(Debug)]
#[non_exhaustive]
pub struct Import {
    /// The commands, as data.
    pub manifest: Manifest,
    /// The operations that could not be expressed.
    pub skipped: Vec<Remark>,
    /// What was sloppy or unclear, and what was done about it.
    pub warnings: Vec<Warning>,
    /// Patterns of the reads that [`Settings::accepts_proposed_reads`] made, to be listed under `read`.
    pub accepted_reads: Vec<String>,
    proposals: Proposals,
}

/// A command that has no name yet.
struct Operation {
    command: Command,
    candidates: Candidates,
    hidden: Hidden,
}

impl<'a> Importer<'a> {
    /// For the CLI called `name`.
    pub fn new(name: &'a str, settings: &'a Settings) -> Self {
        let files = &|_: &str| Err("only a local document can refer to other files".to_owned());
        let overlays = &|_: &str| Err("`Importer::overlays` was not given".to_owned());
        Self {
            name,
            settings,
            previous: None,
            earlier_names: Previous::default(),
            url: None,
            files,
            overlays,
        }
    }

    /// Keeps the names that an earlier import gave.
    pub fn previous(self, manifest: &'a Manifest) -> Self {
        Self { previous: Some(manifest), earlier_names: Previous::new(manifest), ..self }
    }

    /// Says where the document was fetched, which a relative server address starts from.
    pub fn url(self, url: &'a str) -> Self {
        Self { url: Some(url), ..self }
    }

    /// Supplies the files that the document refers to, by paths relative to its own folder. Those
    /// are untrusted, so `read` decides which may be read.
    pub fn files(self, read: Files<'a>) -> Self {
        Self { files: read, ..self }
    }

    /// Supplies the overlays that the settings name, by their paths as written there.
    pub fn overlays(self, read: Files<'a>) -> Self {
        Self { overlays: read, ..self }
    }

    /// Imports JSON or YAML.
    pub fn import(&self, text: &str) -> Result<Import, Error> {
        let mut findings = Findings::default();
        let mut root = parse::parse(text, &mut findings)
            .map_err(|cause| foreign::refusal(text, &Value::Null).unwrap_or(cause))?;
        if !["openapi", "swagger"].iter().any(|key| root.get(key).is_some())
            && let Some(refusal) = foreign::refusal(text, &root)
        {
            return Err(refusal);
        }
        self.apply_overlays(&mut root, text.len(), &mut findings)?;
        let mut import = Import {
            manifest: Manifest::new(self.name, "0"),
            skipped: Vec::new(),
            warnings: Vec::new(),
            accepted_reads: Vec::new(),
            proposals: Proposals::default(),
        };
        let operations = if root.get("openapi").or(root.get("swagger")).is_some() {
            openapi::read(root, text.len(), self, &mut import, &mut findings)?
        } else if root.get("actions").is_some() {
            clictl::read(&root, text.len(), &mut import, &mut findings)?
        } else {
            return Err(Error::new(
                "it has no `openapi`, `swagger` or `actions` key, so it is not an API description",
            ));
        };
        let commands =
            naming::assign(operations, &self.earlier_names, self.settings, &mut findings)?;
        let selection = Selection::new(self.settings, &commands, &mut findings);
        self.settings.apply(commands, &selection, self.previous, &mut import, &mut findings)?;
        import.warnings = findings.into_warnings(&selection);
        Ok(import)
    }

    fn apply_overlays(
        &self,
        root: &mut Value,
        size: usize,
        findings: &mut Findings,
    ) -> Result<(), Error> {
        let budget = budget::Budget::new(size);
        for name in &self.settings.overlays {
            let text = (self.overlays)(name)
                .map_err(|cause| Error::new(format!("the overlay {name} fails: {cause}")))?;
            overlay::apply(root, name, &text, &budget, findings)?;
        }
        Ok(())
    }
}

impl std::fmt::Debug for Importer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Importer").field("name", &self.name).finish_non_exhaustive()
    }
}

/// `GET /orders/{id}`.
fn endpoint(command: &Command) -> String {
    command.route.as_ref().map(Route::endpoint).unwrap_or_default()
}

/// `address` as a base URL, if requests can be sent to it. A relative one starts `from` there.
fn base_url(address: &str, from: Option<&str>) -> Option<String> {
    let from = from.and_then(|url| Url::parse(url).ok());
    let url = Url::options().base_url(from.as_ref()).parse(address).ok()?;
    let has_login = !url.username().is_empty() || url.password().is_some();
    let is_usable = matches!(url.scheme(), "http" | "https") && !has_login;
    is_usable.then(|| url[..url::Position::AfterPath].trim_end_matches('/').to_owned())
}

/// The commands that `pattern` stands for: by name, operation ID or endpoint, with `*` for anything.
pub fn select<'a>(commands: &'a [Command], pattern: &str) -> Vec<&'a Command> {
    commands.iter().filter(|command| settings::selects(pattern, command)).collect()
}

/// The value at `key` as text, or `""`.
fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}
