//! Runs the installed plugins' wrappers, each inside the one before it.

use std::any::Any;

use futures_util::future::BoxFuture;

use super::{Order, Plugin};
use crate::base::{Error, Result};
use crate::call::{Args, Context, Outcome};
use crate::client::Destination;
use crate::manifest::Manifest;
use crate::transport::{Request, Response};

/// The rest of the way to the network. Copy it to send more than once.
#[derive(Clone, Copy, Debug)]
pub struct Next<'a> {
    cx: &'a Context,
    rest: &'a [Installed],
    destination: Destination<'a>,
}

impl<'a> Next<'a> {
    pub(crate) fn new(cx: &'a Context, destination: Destination<'a>) -> Self {
        Self { cx, rest: &cx.app().plugins, destination }
    }

    /// Whether the request will only be shown. A plugin should then not log in or change anything.
    pub fn is_preview(&self) -> bool {
        matches!(self.destination, Destination::Preview(..))
    }

    /// Sends the request. Any status is a success here.
    pub async fn run(self, request: Request) -> Result<Response> {
        match self.rest.split_first() {
            Some((first, rest)) => {
                first.plugin.request(self.cx, request, Self { rest, ..self }).await
            }
            None => self.destination.deliver(request).await,
        }
    }
}

/// What the innermost plugin wraps: the preview, the route or the handler.
type Innermost<'a> = &'a (dyn Fn(Args) -> BoxFuture<'a, Result<Outcome>> + Sync);

/// The rest of the way to the handler.
pub struct NextCommand<'a> {
    cx: &'a Context,
    rest: &'a [Installed],
    innermost: Innermost<'a>,
}

impl std::fmt::Debug for NextCommand<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NextCommand").field("rest", &self.rest).finish_non_exhaustive()
    }
}

impl<'a> NextCommand<'a> {
    pub(crate) fn new(cx: &'a Context, innermost: Innermost<'a>) -> Self {
        Self { cx, rest: &cx.app().plugins, innermost }
    }

    /// Runs the command.
    pub async fn run(mut self, args: Args) -> Result<Outcome> {
        while let Some((first, rest)) = self.rest.split_first() {
            self.rest = rest;
            if self.cx.loaded().owner != Some(first.id) {
                return first.plugin.command(self.cx, args, self).await;
            }
        }
        (self.innermost)(args).await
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
    fn refused(&self, cx: &Context, refusal: &Error);
    fn reads_args(&self) -> bool;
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

    fn refused(&self, cx: &Context, refusal: &Error) {
        Plugin::refused(self, cx, refusal);
    }

    fn reads_args(&self) -> bool {
        Plugin::reads_args(self)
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
