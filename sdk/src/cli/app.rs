//! What all calls of one CLI share.

use std::path::PathBuf;

use crate::command::Registry;
use crate::error::StatusRule;
use crate::manifest::{Manifest, Setting};
use crate::plugin::Installed;
use crate::skills::{Bundle, Target};
use crate::{Commands, Error, Format, Json, Limits, Result};

type Classifier = Box<dyn Fn(&Json) -> Option<Error> + Send + Sync>;

pub(crate) struct App {
    /// The manifest without its commands.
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
        let mut manifest = self.about.clone();
        self.plugins.iter().for_each(|installed| installed.plugin.describe(&mut manifest));
        manifest
    }

    /// See [`Registry::describe`] for `with_types`.
    pub(crate) fn manifest(&self, with_types: bool) -> Result<Manifest> {
        let mut manifest = self.about.clone();
        self.registry.describe(&mut manifest, with_types)?;
        self.plugins.iter().for_each(|installed| installed.plugin.describe(&mut manifest));
        Ok(manifest)
    }
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("App").field("name", &self.about.name).finish_non_exhaustive()
    }
}
