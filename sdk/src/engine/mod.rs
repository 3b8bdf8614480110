//! Runs calls. A front end hands a [`Session`] an [`Invocation`], and a [`Sink`] for the result.

mod ahead;
mod confirm;
mod each;
mod from_settings;
mod gates;
mod gather;
mod list;
mod negotiate;
mod nested;
mod pipeline;
mod policy;
mod route;
mod secret_fields;
mod task;
mod uploads;

use std::pin::pin;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::select;
use tokio::runtime::Handle;

pub(crate) use each::Piped;
pub(crate) use gather::gather;

use crate::base::{Error, Result, panic};
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::context::Report;
use crate::call::validate::Input;
use crate::call::{Context, Invocation, Outcome, Shared};
use crate::host::{CallSettings, Host};
use crate::manifest::Manifest;
use crate::transport::Transport;

/// Where a call's result goes. Delivering it is part of the call, since a stream or a download can
/// still fail then.
pub(crate) trait Sink {
    /// What the front end gets back.
    type Delivered;

    /// Runs once the arguments are valid and before anything is sent, so that a failure here
    /// costs nothing.
    fn open(&mut self, cx: &Context) -> Result<()> {
        let _ = cx;
        Ok(())
    }

    async fn deliver(self, cx: &Context, outcome: Outcome) -> Result<Self::Delivered>;
}

/// Any number of calls that share connections, credentials, settings and built commands. A command
/// line makes one call; a server's session may live for days. Clones are the same session.
#[derive(Clone)]
pub(crate) struct Session {
    shared: Arc<Shared>,
    /// Those of the call that started a server, which hold unless a call gives its own.
    settings: CallSettings,
}

impl Session {
    /// With a `mock`, nothing reaches the network.
    pub(crate) fn new(app: Arc<App>, host: Host, mock: Option<Arc<dyn Transport>>) -> Self {
        let shared = Arc::new(Shared::new(app, Arc::new(host), mock, nested::run));
        Self { shared, settings: CallSettings::new() }
    }

    /// The session that a call belongs to.
    pub(crate) fn of(cx: &Context) -> Self {
        Self { shared: Arc::clone(cx.shared()), settings: cx.options().settings.clone() }
    }

    pub(crate) fn app(&self) -> &App {
        &self.shared.app
    }

    /// A session for one of an SDK's clients. It shares no credential and no setting.
    pub(crate) fn for_client(&self, host: Host, settings: CallSettings) -> Self {
        Self { shared: Arc::new(self.shared.for_host(Arc::new(host))), settings }
    }

    pub(crate) fn host(&self) -> &Host {
        &self.shared.host
    }

    /// The manifest without its commands.
    pub(crate) fn header(&self) -> &Manifest {
        self.shared.header()
    }

    /// The command with these words, which a caller has named.
    pub(crate) fn find_command(&self, name: &str) -> Result<Option<Arc<Loaded>>> {
        self.shared.command(name)
    }

    /// The command with these words, which the author's own code has named.
    pub(crate) fn command(&self, name: &str) -> Result<Arc<Loaded>> {
        let missing =
            || Error::contract(format!("{} has no command `{name}`", self.app().about.name));
        self.shared.command(name)?.ok_or_else(missing)
    }

    /// Runs one call to its end, or until a signal comes or `stop` gives the error to end it with.
    pub(crate) async fn call<S: Sink, F: Future<Output = Error>>(
        &self,
        invocation: Invocation,
        sink: S,
        stop: impl FnOnce(&Context) -> F,
    ) -> Result<S::Delivered> {
        let (cx, input) = self.begin(invocation);
        run(&cx, input, sink, or_signal(&cx, stop(&cx))).await
    }

    /// Like [`Session::call`], with the command run once for each of `records`.
    pub(crate) async fn call_each<S: Sink, F: Future<Output = Error>>(
        &self,
        invocation: Invocation,
        records: Piped,
        sink: S,
        stop: impl FnOnce(&Context) -> F,
    ) -> Result<S::Delivered> {
        let loaded = Arc::clone(&invocation.command);
        let (cx, input) = self.begin(invocation);
        let work = Box::pin(each::run(&cx, loaded, input, records, sink));
        supervise(&cx, work, or_signal(&cx, stop(&cx))).await
    }

    fn begin(&self, mut invocation: Invocation) -> (Context, Input) {
        for (key, value) in &self.settings {
            invocation.options.settings.entry(key.clone()).or_insert_with(|| value.clone());
        }
        Context::new(Arc::clone(&self.shared), invocation, None)
    }
}

async fn or_signal(cx: &Context, stop: impl Future<Output = Error>) -> Error {
    let signals = &cx.host().signals;
    let signalled = signals.arrived().map(|()| signals.early_end());
    select(pin!(stop), pin!(signalled)).await.factor_first().0
}

async fn run<S: Sink>(
    cx: &Context,
    input: Input,
    sink: S,
    stop: impl Future<Output = Error>,
) -> Result<S::Delivered> {
    // Boxed, or each wrapper would copy the future, and touch fresh pages of the stack to do so.
    supervise(cx, Box::pin(pipeline::run(cx, input, sink)), stop).await
}

/// However a call ends, by its result, a panic, `stop` or being dropped, it is cleaned up after and
/// finished once.
async fn supervise<T>(
    cx: &Context,
    work: impl Future<Output = Result<T>> + Unpin,
    stop: impl Future<Output = Error>,
) -> Result<T> {
    let mut unfinished = Unfinished(Some(cx));
    let shows_place = || cx.options().debug || cx.host().wants_backtraces();
    let work = panic::catch_async(shows_place, work);
    // The work is dropped first, so that what it leaves behind is in the ledger.
    let result = { select(pin!(stop.map(Err)), pin!(work)).await.factor_first().0 };
    cx.run_cleanups(Report::after(&result)).await;
    unfinished.0 = None;
    cx.finish(result)
}

/// Finishes a call that is dropped midway, as one is when its parent or its server ends.
struct Unfinished<'a>(Option<&'a Context>);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        let Some(cx) = self.0 else { return };
        if let Some(parent) = cx.parent() {
            cx.pass_cleanups_to(parent);
        }
        let cut_short = CutShort(cx.clone());
        if cx.has_cleanups()
            && let Ok(runtime) = Handle::try_current()
        {
            runtime.spawn(cx.host().signals.hold(async move {
                cut_short.0.run_cleanups(Report::InError).await;
                drop(cut_short);
            }));
        }
    }
}

/// Finishes its call when it is dropped, which a runtime that shuts down does at once.
struct CutShort(Context);

impl Drop for CutShort {
    fn drop(&mut self) {
        let error = self.0.host().signals.early_end();
        let _nobody_waits = self.0.finish::<()>(Err(error));
    }
}
