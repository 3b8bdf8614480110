//! Write one struct per command; get a CLI that people and agents can both rely on, with its
//! skill, MCP server and typed SDKs.
//!
//! ```no_run
//! use agent_cli_sdk::prelude::*;
//!
//! /// Refund an order.
//! #[command(post = "/orders/{id}/refunds", confirm)]
//! struct Refund {
//!     /// Order ID.
//!     #[arg(positional)]
//!     id: String,
//!     /// Amount to return.
//!     #[arg(min = 1)]
//!     cents: u64,
//! }
//!
//! fn main() -> ExitCode {
//!     cli!()
//!         .base_url("https://api.example.com")
//!         .plugin(Auth::bearer())
//!         .group("orders", "Work with orders", commands![Refund])
//!         .run()
//! }
//! ```
//!
//! Start with [`#[command]`](macro@command) and [`Cli`]. A command without a route implements
//! [`Run`], and calls the API through its [`Context`]. [`testing`] runs a CLI inside a test.

// The macros name this crate, and the built-in commands use them.
extern crate self as agent_cli_sdk;

mod app;
mod argv;
pub mod auth;
pub mod builtin;
mod cli;
mod command;
mod context;
mod error;
mod files;
mod host;
pub mod http;
mod json;
mod limits;
mod options;
mod output;
mod paging;
mod pipeline;
pub mod plugin;
mod reply;
mod settings;
pub mod skills;
pub mod testing;
mod validate;

pub use agent_cli_codegen::{manifest, schema};
#[doc = include_str!("command.md")]
pub use agent_cli_macros::command;
/// Makes a struct or an enum usable in arguments and results, by deriving `Serialize`,
/// `Deserialize` and `JsonSchema`. It accepts `#[serde]` and `#[schemars]` attributes, and skips
/// derives that are written below it.
///
/// ```
/// #[agent_cli_sdk::model]
/// #[serde(rename_all = "snake_case")]
/// enum Status {
///     /// Not yet paid.
///     Open,
///     Paid,
/// }
/// ```
pub use agent_cli_macros::model;
pub use futures_util::Stream;
pub use {schemars, serde, serde_json};

pub use crate::cli::{Cli, Mistakes};
pub use crate::command::{Args, Command, Commands, Run};
pub use crate::context::{Context, Identity};
pub use crate::error::{Category, Error, Result, Statuses};
pub use crate::http::{Call, Upload};
pub use crate::json::Json;
pub use crate::limits::Limits;
pub use crate::output::Format;
pub use crate::plugin::Plugin;
pub use crate::reply::{Download, Outcome, Output, Pages, Records, Reply, Text};

/// What a CLI's source usually needs.
pub mod prelude {
    pub use std::process::ExitCode;

    pub use serde_json::{Value, json};

    pub use crate::auth::Auth;
    #[cfg(feature = "oauth")]
    pub use crate::auth::OAuth;
    pub use crate::manifest::Paging;
    pub use crate::plugin::{Audit, Treg};
    pub use crate::{
        Cli, Commands, Context, Download, Error, Pages, Plugin, Records, Reply, Result, Run,
        Upload, cli, command, commands, model,
    };
}

/// `word` as one word of a POSIX shell, for a command line in a hint or in `meta`.
///
/// ```
/// assert_eq!(agent_cli_sdk::quote("ord 1; ls"), "'ord 1; ls'");
/// ```
pub fn quote(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).map(String::from).unwrap_or_default()
}

/// What the macros' expansions use. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use agent_cli_macros::embed;

    pub use crate::command::{Arg, Definition, Draft, HandWritten, Schemas};
    pub use crate::manifest::{
        BodyKind, Command, Effect, Idempotency, Location, Method, Paging, PagingStyle, Param,
        Returns, Route, Style, Task,
    };
    pub use crate::schema::Length;

    pub fn to_json(value: impl serde::Serialize) -> serde_json::Value {
        crate::json::to_value(value).unwrap_or_default()
    }
}
