#![doc = include_str!("lib.md")]

// The macros name this crate, and the built-in commands use them.
extern crate self as agent_cli_sdk;

// The layers, in order. Each imports only from earlier ones.
mod base;

mod host;

mod transport;

mod client;

mod call;

mod engine;

mod present;

mod front;

mod ext;

mod cli;

pub mod testing;

pub use agent_cli_codegen::{manifest, schema};
#[doc = include_str!("args.md")]
pub use agent_cli_macros::args;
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
///
/// A field marked `#[field(secret)]` reads `[REDACTED]` in every result, unless the caller passes
/// `--reveal` or the command has `secrets = "issued"`.
///
/// ```
/// #[agent_cli_sdk::model]
/// struct Key {
///     name: String,
///     #[field(secret)]
///     key: String,
/// }
/// ```
pub use agent_cli_macros::model;
#[cfg(feature = "chrono")]
pub use chrono;
pub use futures_util::Stream;
#[cfg(feature = "url")]
pub use url;
#[cfg(feature = "uuid")]
pub use uuid;
pub use {schemars, serde, serde_json};

pub use crate::base::{Category, Error, Json, Limits, Result, Statuses, quote};
pub use crate::call::command::{Command, TaskRule};
pub use crate::call::{
    Args, Call, Cleanup, Commands, Context, Download, Exit, Identity, Outcome, Output, Pages,
    Plugin, Progress, Prompt, Records, Reply, Run, Text,
};
pub use crate::cli::{Cli, Mistakes};
pub use crate::ext::{auth, builtin, skills};
pub use crate::present::Format;
pub use crate::transport::Upload;

/// Requests and responses. This also re-exports the `http` crate's types.
pub mod http {
    pub use ::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, header};

    pub use crate::call::Call;
    pub use crate::transport::{Body, Content, Request, Response, Upload};
}

/// Plugins: extra commands, additions to the manifest, and wrappers around commands and requests.
pub mod plugin {
    pub use crate::call::plugin::{Next, NextCommand, Order, Plugin};
    pub use crate::ext::audit::Audit;
    pub use crate::ext::treg::Treg;
}

/// What a command's `render` function uses to show its result to people. Start with
/// [`Screen`](text::Screen).
pub mod text {
    pub use crate::call::screen::{Row, Screen, Span, Style, Table};
}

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
        Upload, args, cli, command, commands, model,
    };
}

/// What the macros' expansions use. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use agent_cli_macros::embed;

    pub use crate::call::command::field_types::{
        AnyType, Checked, ListIf, require_group, require_model,
    };
    pub use crate::call::command::{
        Arg, ArgGroup, Claims, Declared, Definition, Draft, Formatter, HandWritten, Schemas,
    };
    pub use crate::ext::file_changes::{FileChanges, is_same_text};
    pub use crate::manifest::{
        BodyKind, Category, Command, Completion, Effect, ErrorRule, Idempotency, Location, Method,
        Paging, PagingStyle, Param, Returns, Route, Secrets, Style, Surface, Task,
    };
    pub use crate::schema::Length;

    pub fn to_json(value: impl serde::Serialize) -> serde_json::Value {
        crate::base::json::to_value(value).unwrap_or_default()
    }
}
