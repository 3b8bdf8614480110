//! `new`: a project that builds and passes its own tests untouched.

mod files;
mod starter;

use std::fs::ReadDir;
use std::path::Path;

use agent_cli_codegen::Catalog;
use agent_cli_codegen::import::parse_auth;
use agent_cli_codegen::manifest::{AuthScheme, Manifest};
use agent_cli_codegen::render::skill;
use agent_cli_sdk::prelude::*;
use agent_cli_sdk::quote;

use self::files::{Project, SettingsFile};
use crate::document::{Job, Location, real};
use crate::project::{self, CATALOG, Files, SETTINGS};
use crate::release::{Package, Plan};
use crate::report::{Findings, describe};
use crate::sdk_source::SdkSource;

/// Names that cargo refuses for a package or a binary.
const RESERVED: &[&str] = &[
    "build",
    "deps",
    "examples",
    "incremental",
    "test",
    "std",
    "core",
    "alloc",
    "self",
    "agent-cli-sdk",
];

/// Start a CLI project, empty or from an API description.
#[command(local, text = describe, example = "shop --from openapi.yaml")]
pub struct New {
    /// The CLI's name.
    #[arg(positional, pattern = "^[a-z][a-z0-9]*(-[a-z0-9]+)*$", max_length = 64)]
    name: String,
    /// An OpenAPI, Swagger or clictl document: a path or a URL.
    from: Option<String>,
    /// A header for fetching the document, as 'Name: value'. AGENT_CLI_DOCUMENT_HEADER keeps it
    /// off the command line.
    #[arg(sensitive)]
    document_header: Vec<String>,
    /// none, bearer, basic, header:NAME[:FORMAT], query:NAME, cookie:NAME, device:ISSUER,
    /// authorization-code:ISSUER or client-credentials:ISSUER.
    auth: Option<String>,
    /// The API's address.
    #[arg(pattern = "^https?://[^@ ]+$")]
    base_url: Option<String>,
    /// The GitHub repository for releases, as OWNER/NAME or a URL; by default the git remote.
    repository: Option<String>,
    /// Take the SDK from this folder.
    sdk_path: Option<String>,
    /// Take the SDK from this git repository.
    #[arg(min_length = 1)]
    sdk_git: Option<String>,
    /// The folder to make; by default NAME.
    #[arg(min_length = 1)]
    dir: Option<String>,
}

#[model]
pub struct Report {
    path: String,
    /// What is left for you to do.
    notes: Vec<String>,
    #[serde(flatten)]
    findings: Option<Findings>,
}

/// What differs between an empty project and an imported one.
struct Contents {
    /// The manifest that the project's binary will have.
    manifest: Manifest,
    findings: Option<Findings>,
    files: Files,
}

impl Run for New {
    type Output = Reply<Report>;

    async fn run(self, cx: &Context) -> Result<Reply<Report>> {
        let (mut report, mut plan) = self.plan(cx).await?;
        create_folder(&cx.path(&report.path))?;
        plan.apply(cx)?;
        report.notes = plan.notes;
        let test = format!("cd {} && cargo test", quote(&report.path));
        Ok(plan.next.into_iter().fold(Reply::new(report).next(test), Reply::next))
    }

    async fn preview(self, cx: &Context) -> Result<Value> {
        let (report, plan) = self.plan(cx).await?;
        Ok(json!({"project": report, "files": plan.paths(), "runs_dist_generate": plan.runs_dist}))
    }
}

impl New {
    async fn plan(&self, cx: &Context) -> Result<(Report, Plan)> {
        let invalid = |param, cause: &dyn std::fmt::Display| {
            Error::validation("invalid_argument", cause).param(param)
        };
        let path = self.dir.clone().unwrap_or_else(|| self.name.clone());
        let folder = cx.path(&path);
        if RESERVED.contains(&self.name.as_str()) {
            return Err(invalid("NAME", &format!("cargo does not allow the name `{}`", self.name)));
        }
        require_vacant(&folder)?;
        let sdk = match (&self.sdk_path, &self.sdk_git) {
            (Some(_), Some(_)) => {
                return Err(invalid("--sdk-git", &"--sdk-path and --sdk-git exclude each other"));
            }
            (Some(path), None) => SdkSource::from_path(&cx.path(path))?,
            (None, Some(url)) => SdkSource::from_git(url)?,
            (None, None) => SdkSource::same_as_tool()?,
        };
        let auth = parse_auth(self.auth.as_deref().unwrap_or("bearer"))
            .map_err(|cause| invalid("--auth", &cause))?;

        let Contents { mut manifest, findings, mut files } = match &self.from {
            Some(document) => {
                self.imported(cx, &Location::new(document, &cx.path("")), &folder).await?
            }
            None => self.starter(auth)?,
        };
        if manifest.description.is_empty() {
            manifest.description = format!("Work with {}", self.name);
        }
        let project = Project {
            name: &self.name,
            description: &manifest.description,
            env_prefix: &manifest.env_prefix,
            sdk: &sdk,
            is_imported: self.from.is_some(),
            base_url: self.base_url.as_deref().unwrap_or("https://api.example.com"),
            auth: manifest.auth.as_ref(),
        };
        files.extend(project.files().map_err(|cause| Error::internal("unknown", cause))?);
        let mut plan = Plan::new(&self.package(&folder, sdk), self.repository.as_deref(), files)?;
        // The skill sends its readers there for the binary.
        manifest.packages.repository = plan.repository.clone();
        let skill = skill_files(&manifest).map_err(|cause| Error::internal("unknown", cause))?;
        plan.files.extend(skill);
        Ok((Report { path, notes: plan.notes.clone(), findings }, plan))
    }

    /// A new project is its own workspace and repository.
    fn package(&self, folder: &Path, sdk: SdkSource) -> Package {
        let folder = real(folder);
        Package {
            name: self.name.clone(),
            binary: self.name.clone(),
            workspace: folder.clone(),
            root: folder.clone(),
            folder,
            repository: None,
            has_skills: true,
            is_imported: self.from.is_some(),
            sdk_advice: sdk.advice,
        }
    }

    fn starter(&self, auth: Option<AuthScheme>) -> Result<Contents> {
        let cli = Cli::new(&self.name, "0.1.0").commands(commands![starter::Get]);
        let mut manifest = cli.manifest()?;

        // The project's auth plugin will add commands, which its skill must list too.
        let mut auth_only = Manifest::new(&self.name, "0");
        auth_only.auth = auth;
        manifest.commands.append(&mut built(&self.name, &auth_only).manifest()?.commands);
        manifest.auth = auth_only.auth;

        let source = ("src/commands/starter.rs".to_owned(), include_str!("starter.rs").to_owned());
        Ok(Contents { manifest, findings: None, files: vec![source] })
    }

    async fn imported(&self, cx: &Context, location: &Location, folder: &Path) -> Result<Contents> {
        let document = location.seen_from(folder);
        let mut settings_file = SettingsFile {
            document: &document,
            base_url: self.base_url.as_deref(),
            auth: self.auth.as_deref(),
            reads: &[],
        };
        let mut settings = project::parse_settings(&settings_file.file().1, Path::new(SETTINGS))?;
        settings.accepts_proposed_reads = true;
        let import = Job {
            name: &self.name,
            location,
            headers: &self.document_header,
            settings: &settings,
            project: folder,
            previous: None,
        }
        .import(cx)
        .await?;
        settings_file.reads = &import.accepted_reads;
        let catalog = (CATALOG.to_owned(), Catalog::from(&import.manifest).as_str().to_owned());
        Ok(Contents {
            manifest: built(&self.name, &import.manifest).api_command().manifest()?,
            findings: Some(Findings::from(&import)),
            files: vec![settings_file.file(), catalog],
        })
    }
}

/// The CLI that a binary with this catalog will be, built-ins and all.
fn built(name: &str, imported: &Manifest) -> Cli {
    let cli = Cli::new(name, "0.1.0").description(&imported.description);
    cli.imported(Catalog::from(imported).as_str().to_owned())
}

fn skill_files(manifest: &Manifest) -> Result<Files, agent_cli_codegen::Error> {
    let generated = skill::generate(manifest)?;
    let main = skill::splice(&skill::starter(manifest, &manifest.name)?, &generated.block)?;
    let references =
        generated.references.iter().map(|file| (file.path.clone(), file.text().into_owned()));
    let files = [("SKILL.md".to_owned(), main)].into_iter().chain(references);
    Ok(files.map(|(path, text)| (format!("skills/{}/{path}", manifest.name), text)).collect())
}

/// A fresh clone of an empty repository counts as vacant.
fn require_vacant(folder: &Path) -> Result<()> {
    let is_empty = |entries: ReadDir| entries.flatten().all(|entry| entry.file_name() == ".git");
    if !folder.exists() || folder.read_dir().is_ok_and(is_empty) {
        return Ok(());
    }
    let message = format!("{} exists; nothing was changed", folder.display());
    Err(Error::api("already_exists", message).hint("Pass another NAME or --dir"))
}

fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::io("make", folder, cause))?;
    // Checked again, since a path such as `new/..` resolves only once `new` exists.
    require_vacant(folder)
}
