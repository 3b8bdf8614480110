//! The facade through which handlers and plugins reach the layers below.

pub(crate) mod certificate;
mod cleanup;
mod each;
pub(super) mod headers;
mod machine;
mod masks;
pub(super) mod policy;
mod progress;
mod prompt;
mod requests;
pub(crate) mod saving;
mod secrets;
mod settings;
mod tasks;

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use cleanup::Cleanup;
pub(crate) use cleanup::Report;
pub use progress::Progress;
pub use prompt::Prompt;
pub(crate) use tasks::Wait;

use super::app::App;
use super::command::Loaded;
use super::mask::Mask;
use super::options::Options;
use super::permissions::Permissions;
use super::validate::Input;
use super::{Args, Invocation, Plugin, Shared};
use crate::base::json::Digits;
use crate::base::secrets::Secrets;
use crate::base::{Error, Json, Limits, Notice, Notices, Result, blocking, lock, panic};
use crate::client::headers::ExtraHeaders;
use crate::client::{Ledger, UploadLabel};
use crate::host::{Caller, Host, Profile};
use crate::manifest::{Command, Effect, Manifest};

/// A handler's way to the API and to the machine. Clones are cheap, and stand for the same call.
#[derive(Clone)]
pub struct Context(Arc<Inner>);

struct Inner {
    shared: Arc<Shared>,
    /// The call whose handler started this one.
    parent: Option<Context>,
    loaded: Arc<Loaded>,
    options: Options,
    /// Of the arguments, by name, once they are valid.
    digits: OnceLock<Digits>,
    caller: Caller,
    profile: Profile,
    secrets: Arc<Secrets>,
    notices: Notices,
    ledger: Arc<Ledger>,
    /// The effect for these arguments, where that is known to be less than the declared one.
    narrowed_effect: OnceLock<Effect>,
    base_url: OnceLock<Result<url::Url>>,
    extra_headers: OnceLock<Result<Option<ExtraHeaders>>>,
    adopted_mask: OnceLock<Arc<Mask>>,
    permissions: OnceLock<Result<Permissions>>,
    notes: Mutex<Notes>,
    cleanups: Mutex<cleanup::Pending>,
}

type Observer = Box<dyn FnOnce(&Context, Option<&Error>) + Send>;

/// What handlers and plugins have left with the context, through its public methods.
#[derive(Default)]
struct Notes {
    identity: Option<Identity>,
    is_anonymous: bool,
    slots: http::Extensions,
    observers: Vec<Observer>,
    previews: Vec<Json>,
    upload_label: Option<UploadLabel>,
}

/// On whose behalf a call was made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Identity {
    /// A person.
    User,
    /// A program with its own credentials.
    Bot,
}

impl Context {
    /// The context of a new call, and its arguments. A call shares its secrets and its ledger of
    /// writes with its `parent`.
    pub(crate) fn new(
        shared: Arc<Shared>,
        invocation: Invocation,
        parent: Option<Self>,
    ) -> (Self, Input) {
        let Invocation { command: loaded, input, options, caller, reporter } = invocation;
        let secrets = parent.as_ref().map_or_else(Arc::default, |it| Arc::clone(&it.0.secrets));
        shared.proxy_secrets.iter().for_each(|secret| secrets.conceal(secret));
        let notes = Notes { is_anonymous: loaded.definition.command.anonymous, ..Notes::default() };
        let inner = Inner {
            profile: Profile::new(
                Arc::clone(&shared.settings),
                options.profile.clone(),
                options.settings.clone(),
            ),
            notices: Notices::new(reporter, Arc::clone(&secrets)),
            ledger: parent.as_ref().map_or_else(Arc::default, |it| Arc::clone(&it.0.ledger)),
            digits: OnceLock::new(),
            narrowed_effect: OnceLock::new(),
            base_url: OnceLock::new(),
            extra_headers: OnceLock::new(),
            adopted_mask: OnceLock::new(),
            permissions: OnceLock::new(),
            notes: Mutex::new(notes),
            cleanups: Mutex::default(),
            shared,
            parent,
            loaded,
            options,
            caller,
            secrets,
        };
        (Self(Arc::new(inner)), input)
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
        self.0.narrowed_effect.get().copied().unwrap_or(self.command().effect)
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

    /// Runs another command of this CLI, with its validation and the plugins, and gives its data.
    ///
    /// `args` is an object, as for `--input`. A list is fetched to its end, a task is awaited, and
    /// a stream is gathered into a list. The command may do no more than this one, and one that
    /// needs confirmation runs unasked only if this one was confirmed.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// # #[model] struct Order { id: String }
    /// # async fn open_orders(cx: &Context) -> Result<Vec<Order>> {
    /// let orders: Vec<Order> = cx.call("orders list", json!({"status": "open"})).await?;
    /// # Ok(orders)
    /// # }
    /// ```
    pub async fn call<T: DeserializeOwned>(
        &self,
        command: &str,
        args: impl Serialize,
    ) -> Result<T> {
        let text = Json::new(&args)?;
        let args = text.decode()?;
        let digits = Digits::find(&args, text.as_str());
        let args = match args {
            Value::Object(args) => args,
            Value::Null => Args::new(),
            _ => {
                return Err(Error::contract(format!(
                    "The arguments of `{command}` must be an object"
                )));
            }
        };
        (self.0.shared.run_nested)(
            self.clone(),
            command.to_owned(),
            Input { digits, ..Input::new(args) },
        )
        .await?
        .decode()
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
        Arc::clone(self.notes().slots.get_or_insert_default())
    }

    /// Sets `identity` in the envelope.
    pub fn set_identity(&self, identity: Identity) {
        self.notes().identity = Some(identity);
        if let Some(parent) = self.parent() {
            parent.set_identity(identity);
        }
    }

    /// On whose behalf this call is made, once that is known.
    pub fn identity(&self) -> Option<Identity> {
        self.notes().identity
    }

    /// Tells the caller something on stderr without failing. `kind` is for programs to match on.
    pub fn notice(&self, kind: &str, message: impl std::fmt::Display) {
        self.notices().send(Notice::new(kind, message));
    }

    /// Calls `observer` when the call is over and its output is written, with its final error.
    /// A wrapper cannot see that, because a stream or a download can fail after it has returned.
    pub fn on_finish(&self, observer: impl FnOnce(&Self, Option<&Error>) + Send + 'static) {
        // Or a signal would end the process before the observer is told.
        self.host().signals.catch();
        self.notes().observers.push(Box::new(observer));
    }

    /// Makes the error of a finished call safe to show and to act on, and tells the observers.
    pub(crate) fn finish<T>(&self, result: Result<T>) -> Result<T> {
        self.skip_cleanups(Report::after(&result));
        self.hand_secrets_up();
        let result = result.map_err(|mut error| {
            // A nested call's error is not final, and its writes are counted with its parent's.
            // Nor is a record's, unless it is cut short, when only its observers hear of it.
            if self.parent().is_none() && (!self.options().is_for_record || error.is_cut_short()) {
                error = self.0.ledger.explain(error);
            }
            self.secrets().redact_error(self.mask_error(error)).with_headers(self.shown_headers())
        });
        let observers = std::mem::take(&mut self.notes().observers);
        for observer in observers.into_iter().rev() {
            let observe = || blocking(|| observer(self, result.as_ref().err()));
            // The result stands, and the other observers must still be told.
            if let Err(crash) = panic::catch(|| self.options().debug, observe) {
                self.notice("observer_failed", crash);
            }
        }
        result
    }

    /// Settles the effect for these arguments. It can only fall, and only once.
    pub(crate) fn narrow_effect(&self, effect: Effect) {
        self.0.narrowed_effect.get_or_init(|| effect.min(self.command().effect));
    }

    /// The most that a request or a nested call may do.
    pub(crate) fn allowed_effect(&self) -> Effect {
        if self.is_dry_run() { Effect::Read } else { self.effect() }
    }

    pub(crate) fn shared(&self) -> &Arc<Shared> {
        &self.0.shared
    }

    pub(crate) fn parent(&self) -> Option<&Self> {
        self.0.parent.as_ref()
    }

    pub(crate) fn app(&self) -> &App {
        &self.0.shared.app
    }

    pub(crate) fn host(&self) -> &Host {
        &self.0.shared.host
    }

    pub(crate) fn loaded(&self) -> &Loaded {
        &self.0.loaded
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    pub(crate) fn caller(&self) -> Caller {
        self.0.caller
    }

    pub(crate) fn digits(&self) -> &Digits {
        self.0.digits.get().unwrap_or(&Digits::None)
    }

    pub(crate) fn settle_digits(&self, digits: Digits) {
        self.0.digits.get_or_init(|| digits);
    }

    pub(crate) fn ledger(&self) -> &Arc<Ledger> {
        &self.0.ledger
    }

    pub(crate) fn secrets(&self) -> &Secrets {
        &self.0.secrets
    }

    pub(crate) fn notices(&self) -> &Notices {
        &self.0.notices
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        lock(&self.0.notes)
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("command", &self.command().name).finish_non_exhaustive()
    }
}
