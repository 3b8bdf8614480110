//! What all calls of one CLI share.

use std::path::PathBuf;

use agent_cli_codegen::Catalog;

use crate::base::error::StatusRule;
use crate::base::{Error, Json, Limits, Result};
use crate::call::Commands;
use crate::call::command::{ReadCatalog, Registry};
use crate::call::plugin::Installed;
use crate::ext::skills::{Bundle, Target};
use crate::manifest::{Manifest, Setting};
use crate::present::Format;

type Classifier = Box<dyn Fn(&Json) -> Option<Error> + Send + Sync>;

pub(crate) struct App {
    /// What the builder set, before plugins and commands are added.
    pub(crate) about: Manifest,
    pub(crate) registry: Registry,
    /// Outermost first.
    pub(crate) plugins: Vec<Installed>,
    pub(crate) limits: Limits,
    pub(crate) default_format: Option<Format>,
    pub(crate) status_rules: Vec<StatusRule>,
    pub(crate) classify: Option<Classifier>,
    pub(crate) trusted_origins: Vec<String>,
    pub(crate) repository: String,
    pub(crate) state_dir: Option<PathBuf>,
    pub(crate) namespace: Option<String>,
    pub(crate) health_route: Option<String>,
    pub(crate) bundle: Bundle,
    pub(crate) sync_targets: Option<Vec<Target>>,
}

impl App {
    pub(crate) fn new(mut about: Manifest, builtins: Commands) -> Self {
        about.settings.push(Setting::new("base_url", "The API's address"));
        Self {
            about,
            registry: Registry { builtins, ..Registry::default() },
            plugins: Vec::new(),
            limits: Limits::default(),
            default_format: None,
            status_rules: Vec::new(),
            classify: None,
            trusted_origins: Vec::new(),
            repository: String::new(),
            state_dir: None,
            namespace: None,
            health_route: None,
            bundle: Bundle::default(),
            sync_targets: None,
        }
    }

    /// The manifest without its commands, which is quick to make.
    pub(crate) fn header(&self) -> Manifest {
        self.described_by_plugins(self.about.clone())
    }

    /// The manifest without a catalog's named types, which take long to read.
    pub(crate) fn outline(&self) -> Result<Manifest> {
        self.with_commands(Catalog::outline)
    }

    pub(crate) fn manifest(&self) -> Result<Manifest> {
        self.with_commands(Catalog::manifest)
    }

    fn with_commands(&self, read: ReadCatalog) -> Result<Manifest> {
        let mut manifest = self.about.clone();
        self.registry.describe(&mut manifest, read)?;
        Ok(self.described_by_plugins(manifest))
    }

    fn described_by_plugins(&self, mut manifest: Manifest) -> Manifest {
        for installed in &self.plugins {
            installed.plugin.describe(&mut manifest);
        }
        manifest
    }
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("App").field("name", &self.about.name).finish_non_exhaustive()
    }
}
