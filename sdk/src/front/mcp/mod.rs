//! MCP's way in, on stdio or over HTTP.

mod call;
mod consent;
mod cors;
pub(crate) mod endpoint;
mod malformed;
mod offer;
mod progress;
mod server;
pub(crate) mod stdio;
mod verbatim;

pub(crate) use offer::Selection;
pub(crate) use server::Server;
