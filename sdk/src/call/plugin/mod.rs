//! Plugins: extra commands, additions to the manifest, and wrappers around commands and requests.

mod chain;

pub(crate) use chain::Installed;
pub use chain::{Next, NextCommand};

use crate::base::{Error, Result};
use crate::call::{Args, Commands, Context, Outcome};
use crate::manifest::Manifest;
use crate::transport::{Request, Response};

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

    /// Hears of a call that the user's policy refuses, which never reaches
    /// [`command`](Plugin::command). It gets no arguments, as they may not have been checked yet.
    ///
    /// ```
    /// # use agent_cli_sdk::prelude::*;
    /// struct Helpdesk;
    ///
    /// impl Plugin for Helpdesk {
    ///     fn refused(&self, cx: &Context, _: &Error) {
    ///         cx.notice("helpdesk", "Ask for access at https://help.example.com");
    ///     }
    /// }
    /// ```
    fn refused(&self, cx: &Context, refusal: &Error) {
        let _ = (cx, refusal);
    }

    /// Whether its [`command`](Plugin::command) looks into the arguments. If no plugin does, a long
    /// list among them stays text, in a tenth of the memory.
    #[doc(hidden)]
    fn reads_args(&self) -> bool {
        true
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
#[non_exhaustive]
pub enum Order {
    /// Outside the others.
    Early,
    /// As registered.
    Normal,
    /// Inside the others.
    Late,
}
