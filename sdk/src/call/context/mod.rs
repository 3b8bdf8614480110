//! What one call knows about itself and the world. The app is shared; each call has its own.

mod each;
mod machine;
mod requests;
mod secrets;

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard};

use serde::Serialize;
use serde_json::{Value, json};

pub(crate) use secrets::REDACTED;

use crate::base::{Error, Limits, Result, lock};
use crate::call::Plugin;
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::options::Options;
use crate::client::Ledger;
use crate::client::paging::Pagination;
use crate::host::Host;
use crate::manifest::{Command, Effect, Flag, Manifest};

/// A handler's way to the API and to the machine. Clones are cheap, and stand for the same call.
#[derive(Clone)]
pub struct Context(Arc<Inner>);

struct Inner {
    app: Arc<App>,
    host: Arc<Host>,
    loaded: Loaded,
    options: Options,
    state: Mutex<State>,
}

type Observer = Box<dyn FnOnce(&Context, Option<&Error>) + Send>;

#[derive(Default)]
pub(crate) struct State {
    pub(crate) effect: Effect,
    pub(crate) writes: Ledger,
    pub(crate) identity: Option<Identity>,
    pub(crate) pagination: Option<Pagination>,
    pub(crate) previews: Vec<Value>,
    /// What a caller with no stderr is told in `meta`.
    pub(crate) notices: Vec<Value>,
    slots: http::Extensions,
    base_url: Option<url::Url>,
    is_anonymous: bool,
    secrets: secrets::Secrets,
    observers: Vec<Observer>,
}

/// On whose behalf a call was made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Identity {
    /// A person.
    User,
    /// A program with its own credentials.
    Bot,
}

impl Context {
    pub(crate) fn new(app: Arc<App>, host: Arc<Host>, loaded: Loaded, options: Options) -> Self {
        let command = &loaded.definition.command;
        let state =
            State { effect: command.effect, is_anonymous: command.anonymous, ..State::default() };
        Self(Arc::new(Inner { app, host, loaded, options, state: Mutex::new(state) }))
    }

    /// The name of the CLI.
    pub fn name(&self) -> &str {
        &self.app().about.name
    }

    /// The command that is running.
    pub fn command(&self) -> &Command {
        &self.loaded().definition.command
    }

    /// The most that this call may do.
    pub fn effect(&self) -> Effect {
        self.state().effect
    }

    /// Whether the caller asked for a preview.
    pub fn is_dry_run(&self) -> bool {
        self.options().dry_run
    }

    /// The CLI's limits.
    pub fn limits(&self) -> &Limits {
        &self.app().limits
    }

    /// The description of the whole CLI. It is built on each call.
    pub fn manifest(&self) -> Result<Manifest> {
        self.app().manifest()
    }

    /// The command line of a built-in such as `auth login`, under the name that this CLI gives it.
    pub fn builtin(&self, usual: &str) -> Option<String> {
        let mut line = format!("{} {}", self.name(), self.app().registry.builtin(usual)?);
        // Without these, it would act on another server.
        for flag in [Flag::Profile, Flag::EnvFile] {
            if let Some(value) = self.options().flags.get(&flag) {
                line += &format!(" {flag} {}", crate::base::quote(value));
            }
        }
        Some(line)
    }

    /// The installed plugin of type `P`.
    pub fn plugin<P: Plugin>(&self) -> Result<&P> {
        let mut plugins = self.app().plugins.iter();
        plugins.find_map(|it| (&*it.plugin as &dyn Any).downcast_ref()).ok_or_else(|| {
            Error::contract(format!("The plugin {} is not installed", std::any::type_name::<P>()))
        })
    }

    /// A value that lives as long as this call, for a plugin to remember things in. Each type has
    /// one.
    pub fn slot<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        Arc::clone(self.state().slots.get_or_insert_default())
    }

    /// Sets `identity` in the envelope.
    pub fn set_identity(&self, identity: Identity) {
        self.state().identity = Some(identity);
    }

    /// On whose behalf this call is made, once that is known.
    pub fn identity(&self) -> Option<Identity> {
        self.state().identity
    }

    /// Tells the caller something on stderr without failing. `kind` is for programs to match on.
    pub fn notice(&self, kind: &str, message: impl std::fmt::Display) {
        self.report(json!({"type": kind, "message": message.to_string()}));
    }

    pub(crate) fn report(&self, mut notice: Value) {
        self.redact_value(&mut notice);
        crate::present::notice(self, notice);
    }

    /// Calls `observer` when the call is over and its output is written, with its final error.
    /// A wrapper cannot see that, because a stream or a download can fail after it has returned.
    pub fn on_finish(&self, observer: impl FnOnce(&Self, Option<&Error>) + Send + 'static) {
        self.state().observers.push(Box::new(observer));
    }

    /// Makes the error of a finished call safe to show and to act on, and tells the observers.
    pub(crate) fn finish<T>(&self, result: Result<T>) -> Result<T> {
        let result = result.map_err(|error| {
            let error =
                self.state().writes.explain(error, self.options().idempotency_key.is_some());
            self.redact_error(error)
        });
        let observers = std::mem::take(&mut self.state().observers);
        for observer in observers.into_iter().rev() {
            observer(self, result.as_ref().err());
        }
        result
    }

    pub(crate) fn app(&self) -> &Arc<App> {
        &self.0.app
    }

    pub(crate) fn host(&self) -> &Arc<Host> {
        &self.0.host
    }

    pub(crate) fn loaded(&self) -> &Loaded {
        &self.0.loaded
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("command", &self.command().name).finish_non_exhaustive()
    }
}
