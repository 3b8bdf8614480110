//! MCP's way in, on stdio or over HTTP.

mod arguments;
mod call;
pub(crate) mod endpoint;
pub(crate) mod lenient;
pub(crate) mod server;
