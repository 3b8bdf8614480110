//! Plugins: extra commands, additions to the manifest, and wrappers around commands and requests.

mod audit;
mod treg;

use std::any::Any;

pub use audit::Audit;
use futures_util::future::BoxFuture;
pub use treg::Treg;

use crate::http::{Request, Response};
use crate::manifest::Manifest;
use crate::{Args, Commands, Context, Outcome, Result};

/// Adds behaviour to every command of a CLI. All of its parts are optional.
///
/// ```
/// use agent_cli_sdk::manifest::Effect;
/// use agent_cli_sdk::plugin::NextCommand;
/// use agent_cli_sdk::prelude::*;
/// use agent_cli_sdk::{Args, Outcome};
///
/// struct Freeze;
///
/// impl Plugin for Freeze {
///     async fn command(&self, cx: &Context, args: Args, next: NextCommand<'_>) -> Result<Outcome> {
///         if cx.effect() != Effect::Read && cx.env("FREEZE").is_some() {
///             return Err(Error::policy("access_denied", "Writes are frozen"));
///         }
///         next.run(args).await
///     }
/// }
///
/// let cli = cli!().plugin(Freeze);
/// ```
pub trait Plugin: Send + Sync + 'static {
    /// Commands that it adds. They reach it through [`Context::plugin`], and skip its own
    /// [`command`](Plugin::command) wrapper.
    fn commands(&self) -> Commands {
        Commands::default()
    }

    /// Adds to the manifest, for example the auth scheme.
    fn describe(&self, manifest: &mut Manifest) {
        let _ = manifest;
    }

    /// Where its wrappers nest among those of other plugins.
    fn order(&self) -> Order {
        Order::Normal
    }

    /// Wraps a command whose arguments are valid and which is confirmed. It also wraps previews.
    fn command(
        &self,
        cx: &Context,
        args: Args,
        next: NextCommand<'_>,
    ) -> impl Future<Output = Result<Outcome>> + Send {
        let _ = cx;
        next.run(args)
    }

    /// Wraps each request, so it sees every page, attempt and redirect. A redirect can lead
    /// anywhere: ask [`Context::is_api_origin`] before you add a secret.
    fn request(
        &self,
        cx: &Context,
        request: Request,
        next: Next<'_>,
    ) -> impl Future<Output = Result<Response>> + Send {
        let _ = cx;
        next.run(request)
    }
}

/// Where a plugin's wrappers nest. Within one order, the first registered is outermost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    /// Outside the others.
    Early,
    /// As registered.
    Normal,
    /// Inside the others.
    Late,
}

/// The rest of the way to the network. Copy it to send more than once.
#[derive(Clone, Copy, Debug)]
pub struct Next<'a> {
    cx: &'a Context,
    rest: &'a [Installed],
    is_preview: bool,
}

impl<'a> Next<'a> {
    pub(crate) fn new(cx: &'a Context, is_preview: bool) -> Self {
        Self { cx, rest: &cx.app().plugins, is_preview }
    }

    /// Whether the request will only be shown. A plugin should then not log in or change anything.
    pub fn is_preview(&self) -> bool {
        self.is_preview
    }

    /// Sends the request. Any status is a success here.
    pub async fn run(self, request: Request) -> Result<Response> {
        match self.rest.split_first() {
            Some((first, rest)) => {
                first.plugin.request(self.cx, request, Self { rest, ..self }).await
            }
            None if self.is_preview => Ok(crate::http::show(self.cx, &request)),
            None => crate::http::transmit(self.cx, request).await,
        }
    }
}

/// The rest of the way to the handler.
#[derive(Debug)]
pub struct NextCommand<'a> {
    cx: &'a Context,
    rest: &'a [Installed],
}

impl<'a> NextCommand<'a> {
    pub(crate) fn new(cx: &'a Context) -> Self {
        Self { cx, rest: &cx.app().plugins }
    }

    /// Runs the command.
    pub async fn run(mut self, args: Args) -> Result<Outcome> {
        while let Some((first, rest)) = self.rest.split_first() {
            self.rest = rest;
            if self.cx.loaded().owner != Some(first.id) {
                return first.plugin.command(self.cx, args, self).await;
            }
        }
        crate::pipeline::perform(self.cx, args).await
    }
}

pub(crate) struct Installed {
    pub(crate) id: usize,
    pub(crate) order: Order,
    pub(crate) plugin: Box<dyn DynPlugin>,
}

impl std::fmt::Debug for Installed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Plugin").field(&self.id).finish()
    }
}

/// [`Plugin`] with boxed futures, so that plugins of different types share a list.
pub(crate) trait DynPlugin: Any + Send + Sync {
    fn describe(&self, manifest: &mut Manifest);
    fn command<'a>(
        &'a self,
        cx: &'a Context,
        args: Args,
        next: NextCommand<'a>,
    ) -> BoxFuture<'a, Result<Outcome>>;
    fn request<'a>(
        &'a self,
        cx: &'a Context,
        request: Request,
        next: Next<'a>,
    ) -> BoxFuture<'a, Result<Response>>;
}

impl<P: Plugin> DynPlugin for P {
    fn describe(&self, manifest: &mut Manifest) {
        Plugin::describe(self, manifest);
    }

    fn command<'a>(
        &'a self,
        cx: &'a Context,
        args: Args,
        next: NextCommand<'a>,
    ) -> BoxFuture<'a, Result<Outcome>> {
        Box::pin(Plugin::command(self, cx, args, next))
    }

    fn request<'a>(
        &'a self,
        cx: &'a Context,
        request: Request,
        next: Next<'a>,
    ) -> BoxFuture<'a, Result<Response>> {
        Box::pin(Plugin::request(self, cx, request, next))
    }
}
