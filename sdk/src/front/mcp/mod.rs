//! MCP's way in, on stdio or over HTTP.

mod call;
pub(crate) mod endpoint;
mod offer;
mod server;
pub(crate) mod stdio;
mod verbatim;

pub(crate) use offer::Selection;
pub(crate) use server::Server;
