//! A CLI as its author built it. No call changes it.

use agent_cli_codegen::Catalog;

use super::Commands;
use super::command::{ReadCatalog, Registry};
use super::context::{certificate, headers, policy};
use super::plugin::Installed;
use crate::base::{Limits, Result};
use crate::client::Classifier;
use crate::host::{Folders, Host};
use crate::manifest::{Manifest, Setting};

pub(crate) struct App {
    /// What the builder set, before plugins and commands are added.
    pub(crate) about: Manifest,
    pub(crate) registry: Registry,
    /// Outermost first.
    pub(crate) plugins: Vec<Installed>,
    pub(crate) limits: Limits,
    pub(crate) classify: Option<Classifier>,
    pub(crate) folders: Folders,
    pub(crate) health_route: Option<String>,
    /// Whether `Cli::run_within` started it, so that the executable is not its own.
    pub(crate) runs_within_another: bool,
    /// What to say after an ordinary run, if the installed skill is out of date.
    pub(crate) skill_reminder: Option<fn(&Self, &Host) -> Option<String>>,
    /// What the builder set for the layers above this one, by its type.
    pub(crate) extensions: http::Extensions,
}

impl App {
    pub(crate) fn new(mut about: Manifest, builtins: Commands) -> Self {
        about.settings.push(Setting::new("base_url", "The API's address"));
        Self {
            about,
            registry: Registry { builtins, ..Registry::default() },
            plugins: Vec::new(),
            limits: Limits::default(),
            classify: None,
            folders: Folders::default(),
            health_route: None,
            runs_within_another: false,
            skill_reminder: None,
            extensions: http::Extensions::new(),
        }
    }

    /// What a caller types to start the CLI.
    pub(crate) fn program(&self) -> &str {
        self.about.program()
    }

    /// The manifest without its commands, which is quick to make.
    pub(crate) fn header(&self) -> Manifest {
        self.described_by_plugins(self.about.clone())
    }

    /// The manifest without a catalog's named types, which take long to read.
    pub(crate) fn outline(&self) -> Result<Manifest> {
        self.with_commands(Catalog::outline)
    }

    /// The manifest with only those commands of a catalog that return a secret.
    pub(crate) fn secret_outline(&self) -> Result<Manifest> {
        self.with_commands(Catalog::secret_outline)
    }

    pub(crate) fn manifest(&self) -> Result<Manifest> {
        self.with_commands(Catalog::manifest)
    }

    fn with_commands(&self, read: ReadCatalog) -> Result<Manifest> {
        let mut manifest = self.about.clone();
        self.registry.describe(&mut manifest, read)?;
        let mut manifest = self.described_by_plugins(manifest);
        manifest.declare_argument_settings();
        Ok(manifest)
    }

    fn described_by_plugins(&self, mut manifest: Manifest) -> Manifest {
        for installed in &self.plugins {
            installed.plugin.describe(&mut manifest);
        }
        headers::declare_setting(&mut manifest);
        certificate::declare_settings(&mut manifest);
        policy::declare_settings(&mut manifest);
        manifest.declare_flag_settings();
        manifest
    }
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("App").field("name", &self.about.name).finish_non_exhaustive()
    }
}
