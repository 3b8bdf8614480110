//! The ways in. Each builds an invocation, hands it to a session and presents the result.

pub(crate) mod argv;
pub(crate) mod batch;
#[cfg(feature = "mcp")]
pub(crate) mod mcp;
mod sdk;
mod tool;
