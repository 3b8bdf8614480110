//! What all calls of one session share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use futures_util::future::BoxFuture;

use super::Context;
use super::app::App;
use super::command::Loaded;
use super::validate::Input;
use crate::base::{Json, Result, lock};
use crate::client::{Api, Throttle};
use crate::host::{Host, Settings};
use crate::manifest::Manifest;
use crate::transport::{Network, Transport, proxy_secrets};

/// Runs a command on behalf of another. The engine supplies it, as it is the layer above.
pub(crate) type RunNested = fn(Context, String, Input) -> BoxFuture<'static, Result<Json>>;

pub(crate) struct Shared {
    pub(crate) app: Arc<App>,
    pub(crate) host: Arc<Host>,
    /// What a test has put in place of the network.
    pub(crate) mock: Option<Arc<dyn Transport>>,
    pub(super) transport: Arc<dyn Transport>,
    pub(super) api: Arc<Api>,
    pub(super) throttle: Arc<Throttle>,
    pub(crate) settings: Arc<Settings>,
    pub(super) proxy_secrets: Vec<String>,
    pub(super) run_nested: RunNested,
    commands: Arc<Mutex<HashMap<String, Arc<Loaded>>>>,
    slots: Mutex<http::Extensions>,
}

impl Shared {
    pub(crate) fn new(
        app: Arc<App>,
        host: Arc<Host>,
        mock: Option<Arc<dyn Transport>>,
        run_nested: RunNested,
    ) -> Self {
        let manifest = Arc::new(app.header());
        let settings = Settings::new(Arc::clone(&host), Arc::clone(&manifest), app.folders.clone());
        let api = Api { manifest, limits: app.limits.clone(), classify: app.classify.clone() };
        Self {
            transport: mock.clone().unwrap_or_else(|| Arc::new(Network::new(Arc::clone(&host)))),
            api: Arc::new(api),
            throttle: Arc::default(),
            settings: Arc::new(settings),
            proxy_secrets: proxy_secrets(&host),
            commands: Arc::default(),
            slots: Mutex::default(),
            app,
            host,
            mock,
            run_nested,
        }
    }

    /// The same connections, rate limits and commands for other variables, with nothing else that
    /// was cached.
    pub(crate) fn for_host(&self, host: Arc<Host>) -> Self {
        Self {
            settings: Arc::new(self.settings.for_host(Arc::clone(&host))),
            slots: Mutex::default(),
            host,
            app: Arc::clone(&self.app),
            mock: self.mock.clone(),
            transport: Arc::clone(&self.transport),
            api: Arc::clone(&self.api),
            throttle: Arc::clone(&self.throttle),
            proxy_secrets: self.proxy_secrets.clone(),
            run_nested: self.run_nested,
            commands: Arc::clone(&self.commands),
        }
    }

    /// The manifest without its commands.
    pub(crate) fn header(&self) -> &Manifest {
        &self.api.manifest
    }

    /// The command with these words. It is built once, at its first call.
    pub(crate) fn command(&self, name: &str) -> Result<Option<Arc<Loaded>>> {
        if let Some(built) = lock(&self.commands).get(name) {
            return Ok(Some(Arc::clone(built)));
        }
        let Some(loaded) = self.app.registry.load(name)?.map(Arc::new) else { return Ok(None) };
        lock(&self.commands).insert(name.to_owned(), Arc::clone(&loaded));
        Ok(Some(loaded))
    }

    /// A value that lives as long as the session. Each type has one.
    pub(crate) fn slot<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        Arc::clone(lock(&self.slots).get_or_insert_default())
    }
}
