//! `run`: a document as a CLI, with no compile step.

use agent_cli_codegen::Catalog;
use agent_cli_codegen::import::Settings;
use agent_cli_codegen::manifest::{Manifest, OAuthScheme};
use agent_cli_sdk::Exit;
use agent_cli_sdk::prelude::*;

use crate::document::{Job, Location};
use crate::{project, report};

/// A name of our own, so that a document never chooses whose variables and files are read.
const UNNAMED: &str = "agent-cli-run";

/// Run an API description as a CLI.
///
/// Everything after `--` goes to that CLI, built-in commands included. Without --name, no
/// credential is read or sent.
#[command(
    name = "run",
    effect = "read",
    local,
    example = "openapi.yaml --name shop -- orders list --limit 5"
)]
pub struct RunDocument {
    /// The document: a path or a URL.
    #[arg(positional)]
    doc: String,
    /// The command line, after `--`.
    #[arg(positional)]
    args: Vec<String>,
    /// The CLI's name. Its variables start with this, as in NAME_TOKEN.
    #[arg(pattern = "^[a-z][a-z0-9]*(-[a-z0-9]+)*$", max_length = 64)]
    name: Option<String>,
    /// A header for fetching the document, as 'Name: value'. AGENT_CLI_DOCUMENT_HEADER keeps it
    /// off the command line.
    #[arg(sensitive)]
    document_header: Vec<String>,
    /// The API's address, in place of the document's.
    base_url: Option<String>,
    /// How to authenticate, in place of the document's way; as for `new`.
    auth: Option<String>,
    /// A settings file, as a project's agent-cli.toml.
    settings: Option<String>,
    /// Show what the import skipped and doubted, and run nothing.
    report: bool,
}

impl Run for RunDocument {
    type Output = Exit;

    async fn run(self, cx: &Context) -> Result<Exit> {
        refuse_misplaced_flags()?;
        let path = self.settings.map(|path| cx.path(path));
        let mut settings = match &path {
            Some(path) => project::parse_settings(&project::read(cx, path)?, path)?,
            None => Settings::default(),
        };
        settings.base_url = self.base_url.or(settings.base_url);
        settings.auth = self.auth.or(settings.auth);
        if settings.has_auth() && self.name.is_none() {
            return Err(Error::validation(
                "missing_required",
                "Auth needs --name, under which credentials are read",
            )
            .param("--name"));
        }
        let (name, here) = (self.name.as_deref().unwrap_or(UNNAMED), cx.path(""));
        let project = path.as_ref().and_then(|path| path.parent()).unwrap_or(&here);
        let job = Job {
            name,
            location: &Location::new(&self.doc, &here),
            headers: &self.document_header,
            settings: &settings,
            project,
            previous: None,
        };
        let import = job.import(cx).await?;
        if self.report {
            return report::show(cx, &import, &self.args).await;
        }
        let mut manifest = import.manifest;
        if self.name.is_none() {
            manifest.auth = None;
        } else if settings.auth.is_none() {
            distrust_foreign_oauth(cx, &mut manifest, &settings);
        }
        let mut cli = Cli::new(name, env!("CARGO_PKG_VERSION"))
            .description(&manifest.description)
            .imported(Catalog::from(&manifest).as_str().to_owned())
            // It would name this tool as the server.
            .without("mcp config")
            .without("mcp install")
            .without("mcp uninstall");
        // It would get around a choice of operations.
        if settings.include.is_empty() && settings.exclude.is_empty() {
            cli = cli.api_command();
        }
        cli.run_within(cx, self.args).await
    }
}

/// These choose whose account a call uses. Before `--` they would reach only this tool, and the call
/// would go ahead on another account.
fn refuse_misplaced_flags() -> Result<()> {
    for word in std::env::args_os().take_while(|word| word != "--") {
        let word = word.to_string_lossy();
        if let Some(flag @ ("--profile" | "--env-file")) = word.split('=').next() {
            let message = format!("{flag} goes after `--`, with the command that it is for");
            return Err(Error::validation("invalid_argument", message).param(flag));
        }
    }
    Ok(())
}

/// A client secret is a credential too, so it goes only to the API's origin, a trusted one or an
/// address in the settings. What is left is a plain bearer token.
fn distrust_foreign_oauth(cx: &Context, manifest: &mut Manifest, settings: &Settings) {
    let trusted = &manifest.trusted_origins;
    let is_allowed = |url: &str| {
        let is_on = |origin: &String| {
            url.strip_prefix(origin.trim_end_matches('/'))
                .is_some_and(|it| it.is_empty() || it.starts_with('/'))
        };
        let is_relative = url.starts_with('/')
            && !url[1..].starts_with(|c: char| c == '/' || c == '\\' || c.is_control());
        url.is_empty()
            || is_relative
            || settings.names_oauth_address(url)
            || trusted.iter().any(is_on)
    };
    let is_foreign = |oauth: &mut OAuthScheme| {
        let urls =
            [&oauth.token_url, &oauth.device_url, &oauth.authorization_url, &oauth.refresh_url];
        !urls.into_iter().flatten().chain([&oauth.issuer]).all(|url| is_allowed(url))
    };
    let dropped = manifest.auth.as_mut().and_then(|auth| auth.oauth.take_if(is_foreign));
    if dropped.is_some() && cx.env(&manifest.env_name("client_secret")).is_some() {
        let message = "The client secret is not used, as only the document names its OAuth server. \
                       Give that in `trust` or `[oauth]`, in a file for --settings";
        cx.notice("ignored", message);
    }
}
