//! Runs calls. A front end hands a [`Session`] an [`Invocation`], and a [`Sink`] for the result.

mod gates;
mod gather;
mod list;
mod nested;
mod pipeline;
mod route;
mod task;

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{Either, select};

#[cfg(feature = "mcp")]
pub(crate) use gather::gather;

use crate::base::{Error, Result};
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::{Context, Invocation, Outcome, Shared};
use crate::host::Host;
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
pub(crate) struct Session(Arc<Shared>);

impl Session {
    /// With a `mock`, nothing reaches the network.
    pub(crate) fn new(app: Arc<App>, host: Host, mock: Option<Arc<dyn Transport>>) -> Self {
        Self(Arc::new(Shared::new(app, Arc::new(host), mock, nested::run)))
    }

    /// The session that a call belongs to.
    pub(crate) fn of(cx: &Context) -> Self {
        Self(Arc::clone(cx.shared()))
    }

    pub(crate) fn app(&self) -> &App {
        &self.0.app
    }

    /// The command with these words, which the author's own code has named.
    pub(crate) fn command(&self, name: &str) -> Result<Arc<Loaded>> {
        let missing =
            || Error::contract(format!("{} has no command `{name}`", self.app().about.name));
        self.0.command(name)?.ok_or_else(missing)
    }

    /// Runs one call to its end, or until `stop` gives the error to end it with.
    pub(crate) async fn call<S: Sink>(
        &self,
        invocation: Invocation,
        sink: S,
        stop: impl Future<Output = Error>,
    ) -> Result<S::Delivered> {
        let (cx, input) = Context::new(Arc::clone(&self.0), invocation, None);
        // Boxed, or each wrapper would copy the future, and touch fresh pages of the stack to do so.
        let work = AssertUnwindSafe(Box::pin(pipeline::run(&cx, input, sink))).catch_unwind();
        let result = match select(pin!(stop), work).await {
            Either::Left((error, _)) => Err(error),
            Either::Right((Ok(result), _)) => result,
            Either::Right((Err(panic), _)) => Err(Error::from_panic(&*panic)),
        };
        cx.finish(result)
    }
}
