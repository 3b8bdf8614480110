//! What a command is, and what its handler and plugins are given while it runs.

pub(crate) mod app;
mod assignment;
pub(crate) mod command;
pub(crate) mod context;
pub(crate) mod convert;
pub(crate) mod expected;
mod hints;
mod invocation;
pub(crate) mod mask;
pub(crate) mod options;
pub(crate) mod permissions;
pub(crate) mod place;
pub(crate) mod plugin;
pub(crate) mod reply;
mod request;
pub(crate) mod schedule;
pub(crate) mod screen;
pub(crate) mod sensitive;
mod shared;
pub(crate) mod slip;
pub(crate) mod tally;
pub(crate) mod validate;

pub use command::{Args, Commands, Run};
pub use context::{Cleanup, Context, Identity, Progress, Prompt};
pub(crate) use hints::implied_setting;
pub(crate) use invocation::Invocation;
pub use plugin::Plugin;
pub use reply::{Download, Exit, Outcome, Output, Pages, Records, Reply, Text};
pub use request::Call;
pub(crate) use shared::Shared;
