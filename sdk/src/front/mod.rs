//! The ways in. Each builds an invocation, hands it to a session and presents the result.

pub(crate) mod argv;
#[cfg(feature = "mcp")]
pub(crate) mod mcp;
#[cfg(feature = "mcp")]
mod tool;
